// The buffers in which a scan finds what the last one left. They may outlive a plan, and so serve scans of other sizes.
#pragma once

#include <deque>
#include <vector>

#include "backend/backend.h"
#include "backend/vulkan/guards.h"

namespace scanbench {

class KeptBuffers final : public KeptState {
 public:
  // Allocates, zeroed, what the plan needs and is missing or too small. To keep one state through scans of several
  // sizes, fit the largest first. A buffer that grows starts afresh, and ends the executors that used it.
  void fit(Device& device, const Plan& plan);

  // The device memory that fit() would add.
  [[nodiscard]] std::uint64_t missing_bytes(const Plan& plan) const;

  [[nodiscard]] const std::vector<Guarded>& all() const { return guarded_; }

 private:
  [[nodiscard]] bool holds(const Plan& plan, std::size_t index) const;

  std::deque<Buffer> buffers_;
  std::vector<Guarded> guarded_;
};

}  // namespace scanbench
