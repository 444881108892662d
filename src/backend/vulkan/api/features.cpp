#include "backend/vulkan/api/features.h"

namespace scanbench {

FeatureChain::FeatureChain(const PhysicalDevice& device) : device_(device.handle) {
  const auto take = [&](const char* extension) {
    if (!has_extension(device.extensions, extension)) return false;
    extensions_.push_back(extension);
    return true;
  };
  chain(head_, shorts_);
  chain(head_, pointers_);

  // Vulkan 1.2 has these without their extensions.
  const bool is_1_2 = device.description.limits.vulkan_minor >= 2;
  if (is_1_2) chain(head_, addresses_);
  if (is_1_2 || take(VK_EXT_SCALAR_BLOCK_LAYOUT_EXTENSION_NAME)) chain(head_, scalars_);
  if (is_1_2 || take(VK_KHR_SHADER_ATOMIC_INT64_EXTENSION_NAME)) chain(head_, atomics_);
  if (is_1_2 || take(VK_KHR_SHADER_FLOAT16_INT8_EXTENSION_NAME)) chain(head_, narrow_);
  if (is_1_2 || take(VK_KHR_SHADER_SUBGROUP_EXTENDED_TYPES_EXTENSION_NAME)) chain(head_, subgroup_types_);
  if (is_1_2 || take(VK_KHR_8BIT_STORAGE_EXTENSION_NAME)) chain(head_, bytes_);
  if (is_1_2 || take(VK_KHR_UNIFORM_BUFFER_STANDARD_LAYOUT_EXTENSION_NAME)) chain(head_, uniforms_);
  if (is_1_2 || take(VK_KHR_VULKAN_MEMORY_MODEL_EXTENSION_NAME)) chain(head_, model_);

  if (take(VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME)) chain(head_, sizes_);
  if (take(VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME)) chain(head_, statistics_);
  if (take(VK_KHR_MAINTENANCE_4_EXTENSION_NAME)) chain(head_, maintenance_);
  if (take(VK_KHR_ZERO_INITIALIZE_WORKGROUP_MEMORY_EXTENSION_NAME)) chain(head_, zeroing_);
  if (take(VK_EXT_SHADER_ATOMIC_FLOAT_EXTENSION_NAME)) chain(head_, floats_);
  if (take(VK_KHR_SHADER_SUBGROUP_UNIFORM_CONTROL_FLOW_EXTENSION_NAME)) chain(head_, flow_);
  if (take(VK_EXT_PIPELINE_ROBUSTNESS_EXTENSION_NAME)) chain(head_, robustness_);
  if (take(VK_KHR_SHADER_INTEGER_DOT_PRODUCT_EXTENSION_NAME)) chain(head_, dots_);
  if (take("VK_KHR_shader_maximal_reconvergence")) chain(head_, reconvergence_);
  if (take("VK_KHR_shader_subgroup_rotate")) chain(head_, rotation_);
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
          FEATURE(shorts_, storageBuffer16BitAccess),
          FEATURE(shorts_, storagePushConstant16),
          FEATURE(shorts_, uniformAndStorageBuffer16BitAccess),
          FEATURE(pointers_, variablePointers),
          FEATURE(pointers_, variablePointersStorageBuffer),
          FEATURE(addresses_, bufferDeviceAddress),
          FEATURE(scalars_, scalarBlockLayout),
          FEATURE(atomics_, shaderBufferInt64Atomics),
          FEATURE(narrow_, shaderFloat16),
          FEATURE(narrow_, shaderInt8),
          FEATURE(atomics_, shaderSharedInt64Atomics),
          FEATURE(subgroup_types_, shaderSubgroupExtendedTypes),
          FEATURE(bytes_, storageBuffer8BitAccess),
          FEATURE(bytes_, storagePushConstant8),
          FEATURE(bytes_, uniformAndStorageBuffer8BitAccess),
          FEATURE(uniforms_, uniformBufferStandardLayout),
          FEATURE(model_, vulkanMemoryModel),
          FEATURE(model_, vulkanMemoryModelAvailabilityVisibilityChains),
          FEATURE(model_, vulkanMemoryModelDeviceScope),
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
          FEATURE(dots_, shaderIntegerDotProduct),
          FEATURE(reconvergence_, shaderMaximalReconvergence),
          FEATURE(rotation_, shaderSubgroupRotate),
          FEATURE(rotation_, shaderSubgroupRotateClustered),
          FEATURE(robustness_, pipelineRobustness)};
#undef FEATURE
}

std::set<std::string> FeatureChain::query() {
  vkGetPhysicalDeviceFeatures2(device_, &head_);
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
