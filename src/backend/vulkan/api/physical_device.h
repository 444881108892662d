// What the driver says of a device.
#pragma once

#include <vector>

#include "backend/vulkan/api/calls.h"
#include "device/description.h"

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

// It has no later Vulkan than `most`, and no device addresses unless that has them. It lacks the
// `withheld` extensions.
PhysicalDevice read_device(VkPhysicalDevice handle, const Limits& most, const Names& withheld);

// What this process can have of the device's memory now. Beyond that, a driver may quietly use the host's.
std::uint64_t memory_budget(const PhysicalDevice& device);

bool has_extension(const std::vector<VkExtensionProperties>& extensions, const char* name);

}  // namespace scanbench
