// The GLSL that defines a case's element and its operator. kernels/include/element.glsl includes it.
#pragma once

#include <string>

#include "device/limits.h"
#include "problem/problem.h"

namespace scanbench {

// The name by which it is included. No folder has such a file.
constexpr const char* kPreludeFile = "detail/prelude.glsl";

// It is the same for every pass, subgroup size and set of parameters.
std::string prelude_for(const Problem& problem, const Limits& limits);

}  // namespace scanbench
