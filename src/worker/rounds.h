#pragma once

#include "worker/lineup.h"

namespace scanbench {

// Times the live entries in turns, round after round, until each has enough samples.
void time_in_rounds(Lineup& lineup);

}  // namespace scanbench
