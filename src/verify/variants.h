// The variants of a case that `verify` tries beside the case's own, each as a job.
#pragma once

#include <vector>

#include "execution/worker.h"

namespace scanbench {

// Whether the parameters that the user left open are all at their lowest.
bool is_smallest(const Job& job, const Params& params);

// Those that the job would have at other sizes: the profile's, or else those of the kernel's defaults.
std::vector<Job> jobs_at_other_sizes(const Worker& worker, const Job& job);

// The smallest variant, with each set of values that forces a rare path and that the user has left open.
std::vector<Job> stress_jobs(Job job);

// Between them and `own`, they have every value in the manifest's lists. With `pairs`, more follow, for pairs of
// values.
std::vector<Job> drawn_jobs(const Job& job, const Params& own, const Group& group, bool pairs);

// Blank if the manifest has gone bad since the run began, which compiling reports.
Kernel kernel_of(const Job& job);

// Combinations that cover every value, and then as many pairs of values as `most` allows, beyond what `known` covers.
std::vector<Params> covering(const std::vector<Parameter>& parameters, const Params& known, std::size_t most,
                             std::uint64_t seed);

}  // namespace scanbench
