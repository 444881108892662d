// Compiles a standalone GLSL shader.
#pragma once

#include "shader/compiler.h"

namespace scanbench {

// Throws a Failure.
Compilation compile_glsl(const std::filesystem::path& folder, const std::string& file, SourceOptions options);

}  // namespace scanbench
