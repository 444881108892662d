// The conformance run: verifies a kernel at the sizes where scans break, which depend on its tile.
#pragma once

#include <vector>

#include "worker/worker.h"

namespace scanbench {

std::vector<Row> conform_group(Worker& worker, const Group& group);

}  // namespace scanbench
