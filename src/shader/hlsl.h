// Compiles a standalone shader in HLSL or Slang, with the best compiler that is at hand.
#pragma once

#include "shader/compiler.h"

namespace scanbench {

// Each throws a Failure.
Names hlsl_entries(const std::filesystem::path& folder, const std::string& file, const SourceOptions& options);

// The options' entry point may be empty, for the only one or `main`. `compiler` is "dxc", "slang" or "glslang", or
// empty to leave the choice open.
Compilation compile_hlsl(const std::filesystem::path& folder, const std::string& file, SourceOptions options,
                         const std::string& compiler);

}  // namespace scanbench
