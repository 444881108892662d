// Scans of changing length on one kept state, as an application makes them from frame to frame.
#pragma once

#include <vector>

#include "execution/worker.h"

namespace scanbench {

// Takes the rows of the group's other checks. Under --vary-n, each case that passed those must now pass these. Without
// it, `verify` gives a shorter series to the kernels whose manifests claim "any_count".
void vary_n(Worker& worker, const Group& group, std::vector<CaseResult>& rows);

}  // namespace scanbench
