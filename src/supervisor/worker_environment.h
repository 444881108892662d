// The environment in which a worker starts.
#pragma once

#include "platform/system.h"

namespace scanbench {

// The tool's own, with the `chosen` variables on top.
Environment worker_environment(Environment chosen);

// Adds a shader cache for this set of driver settings and `chosen` variables alone. A driver's own cache key may leave
// a setting out: lavapipe's lacks the subgroup size, so it would run code that was compiled for another.
Environment with_own_shader_cache(Environment environment, const Environment& chosen);

}  // namespace scanbench
