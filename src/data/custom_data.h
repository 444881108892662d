// Test data for an operator folder, from the samples of its Lua.
#pragma once

#include "data/data.h"

namespace scanbench {

// Samples drawn at random. Where those soon stop changing the result, as under `or` or `max`, most of the array is
// the identity instead, with the few samples that do change it spread out in order.
Data custom_data(const Problem& problem, std::uint64_t seed);

// Identities, but for one sample in about every `gap` elements.
Data sparse_samples(const Problem& problem, std::uint64_t seed, std::uint64_t gap);

}  // namespace scanbench
