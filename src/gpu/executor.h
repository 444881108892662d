// Runs plans: the Runner of every shader kernel.
#pragma once

#include <map>
#include <memory>

#include "gpu/workspace.h"
#include "shader/variant.h"

namespace scanbench {

// A variant with its pipelines. Any thread may build one.
struct Program {
  Program(const Device& device, Variant compiled);

  // Some drivers finish compiling at the first dispatch, which must not count against a scan's timeout.
  void prime(Device& device) const;

  Variant variant;
  std::map<Slot, Pipeline> pipelines;
};

// Each executor has state buffers of its own, zeroed once, so a kernel always meets what its last scan left.
std::unique_ptr<Runner> make_executor(Workspace& workspace, const Program& program, const Problem& problem,
                                      const Limits& limits);

}  // namespace scanbench
