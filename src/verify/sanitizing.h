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

// The job's variant must compile, and the runs have the group's seed and limits. It goes by Job::sanitizes.
Sanitized sanitize_variant(Worker& worker, const Group& group, Job job);

}  // namespace scanbench
