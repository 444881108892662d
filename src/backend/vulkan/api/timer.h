// Device timestamps around stretches of one command buffer.
#pragma once

#include <optional>
#include <vector>

#include "backend/vulkan/api/device.h"

namespace scanbench {

class Timer {
 public:
  // With no valid bits it records only the barriers, and reads nothing.
  Timer(const Device& device, std::uint32_t most_stretches, std::uint64_t valid_bits);

  [[nodiscard]] std::uint64_t valid_bits() const { return valid_bits_; }

  void reset(VkCommandBuffer commands);
  void start(VkCommandBuffer commands);
  void stop(VkCommandBuffer commands);

  // Nanoseconds for each stretch since the reset, after the submission has finished in `submission_ns`.
  [[nodiscard]] std::vector<std::optional<double>> read(double submission_ns) const;

 private:
  void stamp(VkCommandBuffer commands);

  const Device& device_;
  std::uint32_t capacity_;
  std::uint64_t valid_bits_;
  Owned<VkQueryPool> pool_;
  std::uint32_t used_ = 0;
};

}  // namespace scanbench
