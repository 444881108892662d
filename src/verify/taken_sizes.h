// Moves a size that a kernel declines to the nearest that it takes, so that no trial is lost.
#pragma once

#include <vector>

#include "plan/plan_sizes.h"
#include "problem/assumes.h"

namespace scanbench {

class TakenSizes {
 public:
  // `plan_at` is empty for a kernel with no plan of its own, and `row_length` is 0 without rows. A `hint` is the step
  // at another row length, which saves most of the search for this one's.
  TakenSizes(PlanAt plan_at, LengthBounds bounds, std::uint64_t row_length, std::uint64_t hint = 0);

  // The least size that it takes, and so most likely what the others are multiples of. 1 if none was found.
  [[nodiscard]] std::uint64_t step() const { return step_; }

  // Upwards if it can be, since most sizes lie just past an edge. Gives n itself if nothing near it is taken.
  [[nodiscard]] std::uint64_t nearest(std::uint64_t n) const;

  // The plan of the nearest size. It is valid as long as this object.
  [[nodiscard]] PlanAt plans() const;

 private:
  [[nodiscard]] bool takes(std::uint64_t n) const;
  [[nodiscard]] std::vector<std::uint64_t> likely_steps(std::uint64_t hint) const;

  PlanAt plan_at_;
  LengthBounds bounds_;
  std::uint64_t row_length_;
  std::uint64_t step_ = 1;
};

}  // namespace scanbench
