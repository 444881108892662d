// The `cpu` baseline: the standard library's scan on one core.
#pragma once

#include "backend/backend.h"

namespace scanbench {

std::unique_ptr<Backend> make_cpu_backend(std::uint64_t evict_bytes);

}  // namespace scanbench
