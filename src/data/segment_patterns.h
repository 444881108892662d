// The test patterns for where segments begin, for their keys, and for what select keeps.
#pragma once

#include "data/patterns.h"

namespace scanbench {

// Those that do not suit the problem have no variations. Values are in the order of the scan, and have yet to be
// arranged.
std::vector<Pattern> segment_patterns(const Problem& problem, std::uint64_t tile);

}  // namespace scanbench
