#include "gpu/features.h"

#include "gpu/physical_device.h"

namespace scanbench {

FeatureChain::FeatureChain(const std::vector<VkExtensionProperties>& available) {
  const auto take = [&](const char* extension) {
    if (!has_extension(available, extension)) return false;
    extensions_.push_back(extension);
    return true;
  };
  chain(head_, v11_);
  chain(head_, v12_);
  if (take(VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME)) chain(head_, sizes_);
  if (take(VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME)) chain(head_, statistics_);
  if (take(VK_KHR_MAINTENANCE_4_EXTENSION_NAME)) chain(head_, maintenance_);
  if (take(VK_KHR_ZERO_INITIALIZE_WORKGROUP_MEMORY_EXTENSION_NAME)) chain(head_, zeroing_);
  if (take(VK_EXT_SHADER_ATOMIC_FLOAT_EXTENSION_NAME)) chain(head_, floats_);
  if (take(VK_KHR_SHADER_SUBGROUP_UNIFORM_CONTROL_FLOW_EXTENSION_NAME)) chain(head_, flow_);
  if (take(VK_EXT_PIPELINE_ROBUSTNESS_EXTENSION_NAME)) chain(head_, robustness_);
  take(VK_EXT_SHADER_SUBGROUP_BALLOT_EXTENSION_NAME);
  take(VK_EXT_SHADER_SUBGROUP_VOTE_EXTENSION_NAME);
  take(VK_NV_SHADER_SUBGROUP_PARTITIONED_EXTENSION_NAME);
  take("VK_KHR_portability_subset");  // A device that has it must be given it.
}

std::map<std::string, VkBool32*> FeatureChain::switches() {
#define FEATURE(structure, name) \
  { #name, &(structure).name }
  return {FEATURE(head_.features, robustBufferAccess),
          FEATURE(head_.features, shaderFloat64),
          FEATURE(head_.features, shaderInt16),
          FEATURE(head_.features, shaderInt64),
          FEATURE(head_.features, shaderStorageBufferArrayDynamicIndexing),
          FEATURE(head_.features, shaderStorageImageReadWithoutFormat),
          FEATURE(head_.features, shaderStorageImageWriteWithoutFormat),
          FEATURE(head_.features, shaderUniformBufferArrayDynamicIndexing),
          FEATURE(v11_, storageBuffer16BitAccess),
          FEATURE(v11_, storagePushConstant16),
          FEATURE(v11_, uniformAndStorageBuffer16BitAccess),
          FEATURE(v11_, variablePointers),
          FEATURE(v11_, variablePointersStorageBuffer),
          FEATURE(v12_, bufferDeviceAddress),
          FEATURE(v12_, scalarBlockLayout),
          FEATURE(v12_, shaderBufferInt64Atomics),
          FEATURE(v12_, shaderFloat16),
          FEATURE(v12_, shaderInt8),
          FEATURE(v12_, shaderSharedInt64Atomics),
          FEATURE(v12_, shaderSubgroupExtendedTypes),
          FEATURE(v12_, storageBuffer8BitAccess),
          FEATURE(v12_, storagePushConstant8),
          FEATURE(v12_, uniformAndStorageBuffer8BitAccess),
          FEATURE(v12_, uniformBufferStandardLayout),
          FEATURE(v12_, vulkanMemoryModel),
          FEATURE(v12_, vulkanMemoryModelAvailabilityVisibilityChains),
          FEATURE(v12_, vulkanMemoryModelDeviceScope),
          FEATURE(sizes_, computeFullSubgroups),
          FEATURE(sizes_, subgroupSizeControl),
          FEATURE(statistics_, pipelineExecutableInfo),
          FEATURE(maintenance_, maintenance4),
          FEATURE(zeroing_, shaderZeroInitializeWorkgroupMemory),
          FEATURE(floats_, shaderBufferFloat32AtomicAdd),
          FEATURE(floats_, shaderBufferFloat32Atomics),
          FEATURE(floats_, shaderBufferFloat64AtomicAdd),
          FEATURE(floats_, shaderBufferFloat64Atomics),
          FEATURE(floats_, shaderSharedFloat32AtomicAdd),
          FEATURE(floats_, shaderSharedFloat32Atomics),
          FEATURE(floats_, shaderSharedFloat64AtomicAdd),
          FEATURE(floats_, shaderSharedFloat64Atomics),
          FEATURE(flow_, shaderSubgroupUniformControlFlow),
          FEATURE(robustness_, pipelineRobustness)};
#undef FEATURE
}

std::set<std::string> FeatureChain::query(VkPhysicalDevice device) {
  vkGetPhysicalDeviceFeatures2(device, &head_);
  std::set<std::string> features(extensions_.begin(), extensions_.end());
  for (const auto& [name, on] : switches()) {
    if (*on != VK_FALSE) features.insert(name);
  }
  return features;
}

void FeatureChain::enable(const std::set<std::string>& features, VkDeviceCreateInfo& info) {
  for (const auto& [name, on] : switches()) *on = features.contains(name) ? VK_TRUE : VK_FALSE;
  info.pNext = &head_;
  info.enabledExtensionCount = static_cast<std::uint32_t>(extensions_.size());
  info.ppEnabledExtensionNames = extensions_.data();
}

}  // namespace scanbench
