// The conformance run: verifies a kernel at the sizes where scans break, which depend on its tile.
#pragma once

#include <vector>

#include "worker/rig.h"

namespace scanbench {

std::vector<Row> conform_group(Rig& rig, const Group& group);

}  // namespace scanbench
