// The buffers that the kernels of a group share: the input, the output and the work buffers.
#pragma once

#include <vector>

#include "gpu/harness.h"
#include "kernel/plan.h"

namespace scanbench {

class Workspace {
 public:
  Workspace(Harness& harness, const Problem& problem, const Limits& limits);

  // Makes room for the plan, or throws an `unsupported` Failure with nothing allocated.
  void admit(const Plan& plan);

  [[nodiscard]] const Buffer& buffer(const Region& region) const;
  [[nodiscard]] Arrays& arrays() { return arrays_; }
  [[nodiscard]] Harness& harness() const { return harness_; }

 private:
  void allocate_arrays();

  Harness& harness_;
  Problem problem_;
  Limits limits_;
  std::uint64_t state_bytes_ = 0;
  std::vector<Buffer> input_, output_, work_;
  Arrays arrays_;
};

}  // namespace scanbench
