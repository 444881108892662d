// An operator of the user's own: a folder with operator.glsl for the device, and operator.lua for the CPU.
#pragma once

#include <filesystem>

#include "problem/problem.h"

namespace scanbench {

// Reads the element from the GLSL's struct, and checks the Lua's laws. Throws a usage error.
CustomOperator load_operator(const std::filesystem::path& folder);

}  // namespace scanbench
