// Compiles a standalone GLSL shader.
#pragma once

#include "shader/compiler.h"

namespace scanbench {

// Each throws a Failure. The entry points are Godot's versions, or else `main`.
Names glsl_entries(const std::filesystem::path& folder, const std::string& file);
Compilation compile_glsl(const std::filesystem::path& folder, const std::string& file, SourceOptions options);

}  // namespace scanbench
