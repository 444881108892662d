// `--kernel peers` stands for the array libraries that are installed and run on the device.
#pragma once

#include "supervisor/request.h"
#include "supervisor/supervisor.h"

namespace scanbench {

// Takes the others out of the request. Returns a line for each, which says why. Those that remain stay loaded in
// the supervisor's worker.
Names drop_absent_peers(Request& request, Supervisor& supervisor);

}  // namespace scanbench
