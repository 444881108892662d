// What can be learnt of a kernel by making its plan at many sizes.
#pragma once

#include <cstdint>
#include <functional>
#include <set>

#include "plan/plan.h"

namespace scanbench {

// May throw a Failure, for a size that the kernel declines.
using PlanAt = std::function<Plan(std::uint64_t n)>;

// The elements for each workgroup of the first pass that grows with n, given a size that has a plan. 0 if there is no
// such number, as with a fixed count of long-lived workgroups.
std::uint64_t infer_tile(const PlanAt& plan_at, std::uint64_t large_n);

// The sizes up to `most` on both sides of each change in the plan's shape: where a step comes or goes, where a pass
// gets its second or third workgroup or stops growing, and where the kernel starts or stops declining.
std::set<std::uint64_t> sizes_around_changes(const PlanAt& plan_at, std::uint64_t most);

}  // namespace scanbench
