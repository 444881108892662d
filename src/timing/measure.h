// What a timing run does with a group.
#pragma once

#include <vector>

#include "verify/conformance.h"

namespace scanbench {

// Verify, time, verify again on other data, and screen each new variant. One row for each case, in order.
std::vector<CaseResult> measure_group(Worker& worker, Conformance& conformance, const Group& order);

// No scan can move cold data much faster than a copy does.
void warn_of_incredible_rates(std::vector<CaseResult>& rows);

}  // namespace scanbench
