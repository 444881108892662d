#pragma once

#include "execution/group_run.h"

namespace scanbench {

// Times the live cases in turns, round after round, until each has enough samples.
void time_in_rounds(GroupRun& group);

}  // namespace scanbench
