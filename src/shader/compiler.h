// GLSL to SPIR-V.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace scanbench {

using Spirv = std::vector<std::uint32_t>;
using Macros = std::map<std::string, std::uint64_t>;

// Includes are looked for beside the including file, then in kernels/include. Throws a Failure: `unsupported` if the
// shader refuses these macros with #error, else `compile_error` with the file and the line.
Spirv compile_shader(const std::filesystem::path& folder, const std::string& file, const Macros& macros);

// Inlines, and unrolls what is marked [[unroll]]. Drivers would too, but NVIDIA's then makes far slower subgroup code.
// It drops unused constants, so read the shader's needs first.
Spirv optimize_shader(const Spirv& spirv);

}  // namespace scanbench
