// The optional features that a scan's shaders may need, by Vulkan's names. A device gets all of these that it has:
// enabling one costs nothing until a shader uses it.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "backend/vulkan/api/physical_device.h"

namespace scanbench {

// The newest extensions that a device gets, and the version of Vulkan that brought them.
inline const Names kNewestExtensions{"VK_KHR_shader_maximal_reconvergence", "VK_KHR_shader_subgroup_rotate"};
constexpr std::uint32_t kVersionOfNewest = VK_MAKE_API_VERSION(0, 1, 3, 276);

// A chain of Vulkan's feature structures, with those of the extensions that a device has.
class FeatureChain {
 public:
  explicit FeatureChain(const PhysicalDevice& device);
  FeatureChain(const FeatureChain&) = delete;
  FeatureChain& operator=(const FeatureChain&) = delete;

  // The features that the device has, and the names of the extensions.
  std::set<std::string> query();

  // Points `info` at this chain, with these features on.
  void enable(const std::set<std::string>& features, VkDeviceCreateInfo& info);

 private:
  // Those of two extensions that are newer than the headers of Debian 12.
  struct ReconvergenceFeatures {
    VkStructureType sType = static_cast<VkStructureType>(1000434000);
    void* pNext = nullptr;
    VkBool32 shaderMaximalReconvergence = VK_FALSE;
  };
  struct RotateFeatures {
    VkStructureType sType = static_cast<VkStructureType>(1000416000);
    void* pNext = nullptr;
    VkBool32 shaderSubgroupRotate = VK_FALSE;
    VkBool32 shaderSubgroupRotateClustered = VK_FALSE;
  };

  std::map<std::string, VkBool32*> switches();

  VkPhysicalDevice device_;
  std::vector<const char*> extensions_;
  VkPhysicalDeviceFeatures2 head_{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
  VkPhysicalDevice16BitStorageFeatures shorts_{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_16BIT_STORAGE_FEATURES};
  VkPhysicalDeviceVariablePointersFeatures pointers_{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VARIABLE_POINTERS_FEATURES};
  VkPhysicalDeviceBufferDeviceAddressFeatures addresses_{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_BUFFER_DEVICE_ADDRESS_FEATURES};
  VkPhysicalDeviceScalarBlockLayoutFeatures scalars_{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SCALAR_BLOCK_LAYOUT_FEATURES};
  VkPhysicalDeviceShaderAtomicInt64Features atomics_{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_INT64_FEATURES};
  VkPhysicalDeviceShaderFloat16Int8Features narrow_{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FLOAT16_INT8_FEATURES};
  VkPhysicalDeviceShaderSubgroupExtendedTypesFeatures subgroup_types_{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SUBGROUP_EXTENDED_TYPES_FEATURES};
  VkPhysicalDevice8BitStorageFeatures bytes_{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_8BIT_STORAGE_FEATURES};
  VkPhysicalDeviceUniformBufferStandardLayoutFeatures uniforms_{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_UNIFORM_BUFFER_STANDARD_LAYOUT_FEATURES};
  VkPhysicalDeviceVulkanMemoryModelFeatures model_{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_MEMORY_MODEL_FEATURES};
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
  VkPhysicalDeviceShaderIntegerDotProductFeatures dots_{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_INTEGER_DOT_PRODUCT_FEATURES};
  ReconvergenceFeatures reconvergence_;
  RotateFeatures rotation_;
};

}  // namespace scanbench
