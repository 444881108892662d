#include "backend/vulkan/api/calls.h"

#include "problem/failure.h"

namespace scanbench {

const char* result_name(VkResult result) {
  switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY:
      return "out of host memory";
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
      return "out of device memory";
    case VK_ERROR_INITIALIZATION_FAILED:
      return "initialization failed";
    case VK_ERROR_DEVICE_LOST:
      return "the device was lost";
    case VK_ERROR_INCOMPATIBLE_DRIVER:
      return "no compatible driver";
    default:
      return "an error";
  }
}

void check(VkResult result, const char* call) {
  if (result == VK_SUCCESS) return;
  const std::string message = fmt::format("{}: {} (VkResult {})", call, result_name(result), static_cast<int>(result));
  if (result == VK_ERROR_OUT_OF_DEVICE_MEMORY) throw Failure(Status::Unsupported, "{}", message);
  throw std::runtime_error(message);
}

}  // namespace scanbench
