// Runs a group at each subgroup size that the device has, and says at which its kernels are right.
#pragma once

#include <vector>

#include "supervisor/supervisor.h"

namespace scanbench {

// One row for each job, in order. `verify` tries the other sizes for every case that names none; a timing run tries
// them only for a case that is wrong.
std::vector<CaseResult> run_at_every_subgroup_size(Supervisor& supervisor, const Group& group);

// Some releases of lavapipe crash at one width on the simplest shaders.
bool driver_fails_at(Supervisor& supervisor, std::uint32_t subgroup_size);

}  // namespace scanbench
