// The buffers that the kernels of a group share: the input, the output and the scratch.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "backend/vulkan/harness.h"
#include "plan/plan.h"

namespace scanbench {

class SharedBuffers {
 public:
  // Only cold cases get an eviction buffer.
  SharedBuffers(Harness& harness, const Problem& problem, const Limits& limits, Cache cache);

  // Throws an `unsupported` Failure unless the arrays fit the device, with this much beside them.
  void require_room(std::uint64_t other_bytes) const;

  // Makes room for the plan, or throws an `unsupported` Failure with nothing allocated. The caller will allocate
  // `own_bytes` itself.
  void admit(const Plan& plan, std::uint64_t own_bytes);

  // Changes whenever a scratch buffer is replaced by a larger one.
  [[nodiscard]] std::uint64_t generation() const { return generation_; }

  // Of any region that is not kept.
  [[nodiscard]] const Buffer& buffer(const Region& region) const;
  [[nodiscard]] Arrays& arrays() { return arrays_; }
  [[nodiscard]] Harness& harness() const { return harness_; }

  // Whose guards the scratch buffers hold. Each plan has its guards in other places.
  const Runner* scratch_user = nullptr;

 private:
  void allocate_arrays();

  Harness& harness_;
  Problem problem_;
  Limits limits_;
  Cache cache_;
  std::uint64_t own_bytes_ = 0;
  std::uint64_t generation_ = 0;
  std::vector<Buffer> input_, output_, heads_, scratch_;
  std::optional<Buffer> count_;
  Arrays arrays_;
};

}  // namespace scanbench
