// The patterns of data that are about a member of the scan pattern: where segments begin, and what select keeps.
#pragma once

#include <cstdint>
#include <vector>

#include "data/patterns.h"

namespace scanbench {

// Their values are in the order of the scan, and have yet to be arranged.
std::vector<DataSet> segment_sets(const Problem& problem, std::uint64_t tile, std::uint64_t seed, Coverage coverage);

}  // namespace scanbench
