#include "gpu/physical_device.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <map>

namespace scanbench {
namespace {

std::string vendor_name(std::uint32_t id) {
  static const std::map<std::uint32_t, const char*> names{
      {0x1002, "AMD"},      {0x1010, "Imagination"}, {0x106B, "Apple"},    {0x10DE, "NVIDIA"}, {0x13B5, "Arm"},
      {0x14E4, "Broadcom"}, {0x1AE0, "Google"},      {0x5143, "Qualcomm"}, {0x8086, "Intel"},  {0x10005, "Mesa"}};
  return names.contains(id) ? names.at(id) : fmt::format("{:#x}", id);
}

void read_identity(PhysicalDevice& device, const VkPhysicalDeviceProperties& properties) {
  constexpr std::array kTypes{"other", "integrated", "discrete", "virtual", "cpu"};  // In VkPhysicalDeviceType's order.
  Description& description = device.description;
  description.name = properties.deviceName;
  description.type = kTypes.at(properties.deviceType);
  description.vendor = vendor_name(properties.vendorID);
  description.vendor_id = properties.vendorID;
  description.device_id = properties.deviceID;
  description.api =
      fmt::format("{}.{}.{}", VK_API_VERSION_MAJOR(properties.apiVersion), VK_API_VERSION_MINOR(properties.apiVersion),
                  VK_API_VERSION_PATCH(properties.apiVersion));
  description.timestamp_period_ns = properties.limits.timestampPeriod;
}

void read_features(PhysicalDevice& device, const std::vector<VkExtensionProperties>& extensions) {
  VkPhysicalDeviceFeatures2 features{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
  VkPhysicalDeviceVulkan12Features core{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
  VkPhysicalDeviceSubgroupSizeControlFeatures sizes{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_FEATURES};
  VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR statistics{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR};
  chain(features, core);
  if (has_extension(extensions, VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME)) chain(features, sizes);
  if (has_extension(extensions, VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME)) chain(features, statistics);
  vkGetPhysicalDeviceFeatures2(device.handle, &features);

  Limits& limits = device.description.limits;
  limits.int64 = features.features.shaderInt64;
  limits.float64 = features.features.shaderFloat64;
  limits.int64_atomics = core.shaderBufferInt64Atomics;
  limits.subgroup_int64 = core.shaderSubgroupExtendedTypes;
  limits.memory_model = core.vulkanMemoryModel & core.vulkanMemoryModelDeviceScope;
  device.controls_subgroups = (sizes.subgroupSizeControl & sizes.computeFullSubgroups) != 0;
  device.reports_statistics = statistics.pipelineExecutableInfo != 0;
  device.is_portability_subset = has_extension(extensions, kPortabilitySubset);
  if (core.bufferDeviceAddress == 0) device.description.unusable = "it lacks bufferDeviceAddress";
}

void read_properties(PhysicalDevice& device) {
  VkPhysicalDeviceProperties2 properties{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2};
  VkPhysicalDeviceVulkan11Properties v11{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES};
  VkPhysicalDeviceVulkan12Properties v12{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES};
  VkPhysicalDeviceSubgroupSizeControlProperties sizes{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES};
  chain(properties, v11);
  chain(properties, v12);
  if (device.controls_subgroups) chain(properties, sizes);
  vkGetPhysicalDeviceProperties2(device.handle, &properties);

  device.description.driver = v12.driverName;
  device.description.driver_version = v12.driverInfo;
  std::ranges::copy(v11.deviceUUID, device.description.uuid.begin());

  const VkPhysicalDeviceLimits& core = properties.properties.limits;
  Limits& limits = device.description.limits;
  limits.allocation_bytes = v11.maxMemoryAllocationSize;
  limits.workgroups = core.maxComputeWorkGroupCount[0];
  limits.invocations = std::min(core.maxComputeWorkGroupInvocations, core.maxComputeWorkGroupSize[0]);
  limits.shared_bytes = core.maxComputeSharedMemorySize;
  limits.subgroup_operations = v11.subgroupSupportedOperations;
  limits.preserves_infinity_f32 = v12.shaderSignedZeroInfNanPreserveFloat32 != 0;
  limits.preserves_infinity_f64 = v12.shaderSignedZeroInfNanPreserveFloat64 != 0;

  const bool pins = (sizes.requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT) != 0;
  limits.subgroup_size = v11.subgroupSize;
  limits.min_subgroup_size = pins ? sizes.minSubgroupSize : v11.subgroupSize;
  limits.max_subgroup_size = pins ? sizes.maxSubgroupSize : v11.subgroupSize;
  limits.pinned_subgroups = sizes.maxComputeWorkgroupSubgroups;
}

void read_memory_and_queue(PhysicalDevice& device) {
  Limits& limits = device.description.limits;
  vkGetPhysicalDeviceMemoryProperties(device.handle, &device.memory);
  for (std::uint32_t i = 0; i < device.memory.memoryHeapCount; ++i) {
    const VkMemoryHeap& heap = device.memory.memoryHeaps[i];
    if ((heap.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) != 0)
      limits.memory_bytes = std::max(limits.memory_bytes, heap.size);
  }

  const auto families =
      enumerate<VkQueueFamilyProperties>("vkGetPhysicalDeviceQueueFamilyProperties", [&](auto* count, auto items) {
        vkGetPhysicalDeviceQueueFamilyProperties(device.handle, count, items);
        return VK_SUCCESS;
      });
  const auto family =
      std::ranges::find_if(families, [](const auto& each) { return (each.queueFlags & VK_QUEUE_COMPUTE_BIT) != 0; });
  if (family == families.end()) {
    device.description.unusable = "it has no compute queue";
    return;
  }
  device.queue_family = static_cast<std::uint32_t>(family - families.begin());
  limits.timestamp_bits = family->timestampValidBits;
}

}  // namespace

bool has_extension(const std::vector<VkExtensionProperties>& extensions, const char* name) {
  return std::ranges::any_of(extensions, [&](const auto& each) { return std::strcmp(each.extensionName, name) == 0; });
}

PhysicalDevice inspect(VkPhysicalDevice handle) {
  PhysicalDevice device;
  device.handle = handle;
  VkPhysicalDeviceProperties properties;
  vkGetPhysicalDeviceProperties(handle, &properties);
  read_identity(device, properties);
  if (properties.apiVersion < VK_API_VERSION_1_2) {
    device.description.unusable = "its driver is older than Vulkan 1.2";
    return device;
  }
  read_features(device,
                enumerate<VkExtensionProperties>("vkEnumerateDeviceExtensionProperties", [&](auto* count, auto items) {
                  return vkEnumerateDeviceExtensionProperties(handle, nullptr, count, items);
                }));
  read_properties(device);
  read_memory_and_queue(device);
  return device;
}

}  // namespace scanbench
