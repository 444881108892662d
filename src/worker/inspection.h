// What `inspect` does with a group.
#pragma once

#include <vector>

#include "worker/worker.h"

namespace scanbench {

// Compiles each case's shaders, and runs nothing. One row for each case, in order.
std::vector<Row> inspect_group(Worker& worker, const Group& group);

}  // namespace scanbench
