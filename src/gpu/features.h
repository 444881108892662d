// The optional features that a scan's shaders may need, by Vulkan's names. A device gets all of these that it has:
// enabling one costs nothing until a shader uses it.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "gpu/vulkan.h"

namespace scanbench {

// A chain of Vulkan's feature structures, with those of the extensions that a device has.
class FeatureChain {
 public:
  explicit FeatureChain(const std::vector<VkExtensionProperties>& available);
  FeatureChain(const FeatureChain&) = delete;
  FeatureChain& operator=(const FeatureChain&) = delete;

  // The features that the device has, and the names of the extensions.
  std::set<std::string> query(VkPhysicalDevice device);

  // Points `info` at this chain, with these features on.
  void enable(const std::set<std::string>& features, VkDeviceCreateInfo& info);

 private:
  std::map<std::string, VkBool32*> switches();

  std::vector<const char*> extensions_;
  VkPhysicalDeviceFeatures2 head_{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
  VkPhysicalDeviceVulkan11Features v11_{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES};
  VkPhysicalDeviceVulkan12Features v12_{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
  VkPhysicalDeviceSubgroupSizeControlFeatures sizes_{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_FEATURES};
  VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR statistics_{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR};
  VkPhysicalDeviceMaintenance4Features maintenance_{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_4_FEATURES};
  VkPhysicalDeviceZeroInitializeWorkgroupMemoryFeatures zeroing_{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ZERO_INITIALIZE_WORKGROUP_MEMORY_FEATURES};
  VkPhysicalDeviceShaderAtomicFloatFeaturesEXT floats_{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT};
  VkPhysicalDeviceShaderSubgroupUniformControlFlowFeaturesKHR flow_{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SUBGROUP_UNIFORM_CONTROL_FLOW_FEATURES_KHR};
  VkPhysicalDevicePipelineRobustnessFeaturesEXT robustness_{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_ROBUSTNESS_FEATURES_EXT};
};

}  // namespace scanbench
