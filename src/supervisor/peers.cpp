#include "supervisor/peers.h"

#include "base/error.h"

namespace scanbench {

Names drop_absent_peers(Request& request, Supervisor& supervisor) {
  Group group{.task = Task::Probe};
  for (const std::string& name : request.optional_kernels)
    group.jobs.push_back({.id = {name, {.n = 1}}, .has_shaders = false});
  Names lines;
  for (const CaseResult& row : supervisor.run(group)) {
    if (!row.unsupported()) continue;  // One that is broken stays, and its cases say how.
    std::erase_if(request.sweep.kernels, [&](const Kernel& kernel) { return kernel.name == row.id.kernel; });
    lines.push_back(fmt::format("{}: {}", row.id.kernel, row.failure()->reason));
  }
  if (request.sweep.kernels.empty()) throw Error(kNothingRan, "none of the peers can run here\n" + joined(lines, "\n"));
  return lines;
}

}  // namespace scanbench
