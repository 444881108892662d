// The guards around a plan's own buffers, which show a stray write.
#pragma once

#include <vector>

#include "backend/vulkan/harness.h"
#include "plan/plan.h"

namespace scanbench {

// A buffer of at least guarded_bytes(contents.bytes).
struct Guarded {
  const Buffer* buffer;
  Allocation contents;
};

void write_guards(VkCommandBuffer commands, const Guarded& guarded);

// Throws a `wrong` Failure that names the first buffer whose guard has changed.
void check_guards(Harness& harness, const std::vector<Guarded>& buffers);

}  // namespace scanbench
