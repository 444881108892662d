// Whether float data has one right answer at all. 3e38 + 3e38 - 3e38 is 3e38 or infinity, as the terms are grouped.
#pragma once

#include <cstdint>

#include "data/data.h"

namespace scanbench {

// A kernel may group neighbours as it likes. Under an operator that commutes it may also pick elements from anywhere.
enum class Grouping { Neighbours, Any };

// Whether some partial result of the first `count` elements overflows, or in a product underflows.
bool can_leave_range(const Problem& problem, const Data& data, std::uint64_t count, Grouping grouping);

}  // namespace scanbench
