// The Vulkan instance, with the validation layers if asked for.
#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "backend/vulkan/api/physical_device.h"

namespace scanbench {

class Instance {
 public:
  // The ceilings on `vulkan_minor` and `device_addresses` are put to the driver, so that --validate can check them.
  explicit Instance(bool validate, const Ceilings& ceilings = {});

  [[nodiscard]] const std::vector<PhysicalDevice>& devices() const { return devices_; }
  [[nodiscard]] std::vector<Description> descriptions() const;

  // The first thing that the validation layers reported since the last call, or nothing.
  std::string take_finding();

 private:
  static VkBool32 on_finding(VkDebugUtilsMessageSeverityFlagBitsEXT severity, VkDebugUtilsMessageTypeFlagsEXT type,
                             const VkDebugUtilsMessengerCallbackDataEXT* data, void* instance);

  std::mutex mutex_;
  std::string finding_;
  Owned<VkInstance> instance_;
  Owned<VkDebugUtilsMessengerEXT> messenger_;
  std::vector<PhysicalDevice> devices_;
};

}  // namespace scanbench
