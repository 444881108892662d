// Before any kernel is judged by an operator folder, its two halves must agree with each other.
#pragma once

#include "execution/worker.h"

namespace scanbench {

// Throws a usage error if operator.glsl does not compile, or gives other results than operator.lua.
void require_halves_agree(Worker& worker, const Problem& problem);

}  // namespace scanbench
