// What the worker does with a group. Each gives one row for each case, in order.
#pragma once

#include <vector>

#include "worker/worker.h"

namespace scanbench {

// Verify, time, verify again on other data.
std::vector<Row> measure_group(Worker& worker, const Group& group);

// Verify only, at the group's size.
std::vector<Row> verify_group(Worker& worker, const Group& group);

}  // namespace scanbench
