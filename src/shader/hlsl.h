// Compiles a standalone HLSL shader.
#pragma once

#include "shader/compiler.h"

namespace scanbench {

// Each throws a Failure.
Names hlsl_entries(const std::filesystem::path& folder, const std::string& file, const SourceOptions& options);

// The options' entry point may be empty, for the only one or `main`.
Compilation compile_hlsl(const std::filesystem::path& folder, const std::string& file, SourceOptions options);

}  // namespace scanbench
