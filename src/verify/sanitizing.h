// Runs a variant under the sanitizer, at a few small sizes.
#pragma once

#include <optional>
#include <vector>

#include "execution/worker.h"

namespace scanbench {

struct Sanitized {
  std::optional<Failed> failure;  // With its size.
  std::vector<Warning> notes;
};

// The job's variant must compile, and the runs have the group's seed and limits. It passes over a kernel that has no
// shaders, and over a built-in one whose job has a size or an effort of 0: the project's tests sanitize those, and each
// variant would cost a run seconds.
Sanitized sanitize_variant(Worker& worker, const Group& group, Job job);

}  // namespace scanbench
