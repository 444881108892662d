// What a timing run of many workloads comes to, for each kernel.
#pragma once

#include <string>
#include <vector>

#include "results/case_result.h"

namespace scanbench {

// The share of a copy and the speed over the fastest library, each with its worst workload. Empty for one workload.
std::string overview(const std::vector<CaseResult>& rows);

}  // namespace scanbench
