// The workloads of a sweep and their sizes, whatever the kernels.
#pragma once

#include <cstdint>
#include <vector>

#include "cases/sweep.h"

namespace scanbench {

// Of a number of cases. It is in floating point, so that a product of counts cannot wrap.
void require_within_limit(double cases);

// Empty if the sweep lists no workloads.
Listed listing_of(const Sweep& sweep, const Case& workload);

// `first` at every value of the axes of that kind, but n. Later axes change faster.
std::vector<Case> product(const AxisValues& values, const Case& first, Axis::Kind kind);

// Those that can be scanned, each once. Refuses a sweep that has none.
std::vector<Case> workloads_without_sizes(const Sweep& sweep);

// Why the others cannot be: operators that go with none of the sweep's types, and any other reasons.
std::vector<Op> unused_operators(const Sweep& sweep);
Names conflicts(const Sweep& sweep);

std::vector<std::uint64_t> sizes_for(const Sweep& sweep, const Case& workload);
Problem at_size(const Sweep& sweep, Problem problem, std::uint64_t n);

}  // namespace scanbench
