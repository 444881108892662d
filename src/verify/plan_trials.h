// The trials of a contract 2 kernel. It declares no tile and no schedule, so its edge-case sizes come from its plan.
#pragma once

#include <vector>

#include "plan/plan_sizes.h"
#include "verify/edge_sizes.h"

namespace scanbench {

// In order of size.
std::vector<Trial> plan_trials(const PlanAt& plan_at, const Problem& problem, std::uint64_t inferred_tile,
                               std::uint32_t effort);

}  // namespace scanbench
