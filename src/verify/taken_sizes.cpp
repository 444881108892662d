#include "verify/taken_sizes.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <set>

#include "problem/failure.h"

namespace scanbench {
namespace {

constexpr std::uint64_t kLargestStep = 1 << 20;

}  // namespace

TakenSizes::TakenSizes(PlanAt plan_at, LengthBounds bounds, std::uint64_t row_length, std::uint64_t hint)
    : plan_at_(std::move(plan_at)), bounds_(bounds), row_length_(std::max<std::uint64_t>(row_length, 1)) {
  const std::vector<std::uint64_t> steps = likely_steps(hint);
  const auto least = std::ranges::find_if(steps, [&](std::uint64_t n) { return takes(n); });
  if (least != steps.end()) step_ = *least;
}

// In rising order: the shapes that blocks and rows have.
std::vector<std::uint64_t> TakenSizes::likely_steps(std::uint64_t hint) const {
  std::set<std::uint64_t> steps{1, hint, std::lcm(hint, row_length_)};
  for (std::uint64_t power = 1; power <= kLargestStep; power *= 2) {
    steps.insert({power, power * row_length_});
    for (std::uint64_t odd = 3; hint == 0 && odd < 32 && odd * power <= kLargestStep; odd += 2)
      steps.insert(odd * power);
  }
  for (std::uint64_t n = 1; hint == 0 && n <= 100; ++n) steps.insert({n, 10 * n, 100 * n, 1000 * n});
  std::set<std::uint64_t> allowed;
  for (const std::uint64_t step : steps) allowed.insert(std::lcm(step, bounds_.multiple_of));
  allowed.erase(0);
  return {allowed.begin(), allowed.end()};
}

// A plan that is at fault takes the size: its trial will say what is wrong.
bool TakenSizes::takes(std::uint64_t n) const {
  if (n == 0 || !bounds_.take(n)) return false;
  try {
    if (plan_at_) plan_at_(n);
    return true;
  } catch (const Failure& failure) {
    return failure.status != Status::Unsupported;
  }
}

std::uint64_t TakenSizes::nearest(std::uint64_t n) const {
  const std::uint64_t within = bounds_.nearest(n);
  if (takes(within)) return within;
  std::set<std::uint64_t> above{divide_up(within, step_) * step_};
  std::set<std::uint64_t, std::greater<>> below{within / step_ * step_};
  if (takes(*above.begin())) return *above.begin();
  for (const std::uint64_t unit : {step_, std::lcm(step_, row_length_)}) {
    for (std::uint64_t multiple = unit; multiple / 2 < std::max(within, unit); multiple *= 2) {
      above.insert(divide_up(within, multiple) * multiple);
      below.insert(within / multiple * multiple);
    }
  }
  const auto is_taken = [&](std::uint64_t size) { return takes(size); };
  if (const auto found = std::ranges::find_if(above, is_taken); found != above.end()) return *found;
  // A size that is simply too large stays declined, and is named in a note.
  const auto found = std::ranges::find_if(below, is_taken);
  return step_ > 1 && found != below.end() ? *found : n;
}

PlanAt TakenSizes::plans() const {
  return [this](std::uint64_t n) { return plan_at_(divide_up(n, step_) * step_); };
}

}  // namespace scanbench
