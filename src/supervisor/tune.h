// Searches a kernel's declared parameters for the fastest at each size.
#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <vector>

#include "cases/profile.h"
#include "supervisor/supervisor.h"

namespace scanbench {

// One kernel on one type, operator, mode and cache: a group with that one case for each size, in rising order.
struct Track {
  std::vector<Group> groups;
  std::vector<Parameter> parameters;  // The values to try.
};

struct TuningStep {
  Row winner;  // From the finals; or, if no variant passed, why the default did not.
  double default_ns = 0;
  std::size_t tried = 0;
  std::vector<Row> dropped;  // Variants that failed.
};

// Spends about `seconds`, though it always runs one heat, times the default and the leader at each size, and verifies
// the winners.
Tuning tune(Supervisor& supervisor, const Track& track, double seconds,
            const std::function<void(const TuningStep&)>& report);

}  // namespace scanbench
