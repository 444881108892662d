// What the driver says of a device.
#pragma once

#include <vector>

#include "gpu/vulkan.h"
#include "kernel/description.h"

namespace scanbench {

struct PhysicalDevice {
  VkPhysicalDevice handle{};
  Description description;
  VkPhysicalDeviceMemoryProperties memory{};
  std::uint32_t queue_family = 0;
  bool controls_subgroups = false;
  bool reports_statistics = false;
  std::vector<VkExtensionProperties> extensions;
};

PhysicalDevice inspect(VkPhysicalDevice handle);

bool has_extension(const std::vector<VkExtensionProperties>& extensions, const char* name);

}  // namespace scanbench
