// verify --vary-n: scans of changing length on one kept state, as an application makes them from frame to frame.
#pragma once

#include <vector>

#include "execution/worker.h"

namespace scanbench {

// Takes the rows of the group's other checks. Each case that passed those must now pass these.
std::vector<CaseResult> vary_n(Worker& worker, const Group& group, std::vector<CaseResult> rows);

}  // namespace scanbench
