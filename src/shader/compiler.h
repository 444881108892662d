// GLSL and HLSL to SPIR-V.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace scanbench {

using Spirv = std::vector<std::uint32_t>;
using Macros = std::map<std::string, std::uint64_t>;

struct SourceOptions {
  bool is_hlsl = false;
  std::map<std::string, std::string> defines;
  std::string entry = "main";
  bool shifts_registers = false;  // Moves HLSL's u and b registers up, clear of the t registers and of each other.
  bool forces_version = false;    // GLSL 460, whatever the shader says.
  std::vector<std::filesystem::path> include_folders;
  std::uint64_t vulkan_minor = 2;  // Of the device. The target is Vulkan 1.2 at most.
  bool keeps_lines = false;        // For the sanitizer's messages.
};

// Includes are looked for beside the including file, then in kernels/include. Throws a Failure: `unsupported` if the
// shader refuses these macros with #error, else `compile_error` with the file and the line.
Spirv compile_shader(const std::filesystem::path& folder, const std::string& file, const Macros& macros,
                     SourceOptions options = {});

// As compile_shader, for any shader.
Spirv compile_source(const std::filesystem::path& folder, const std::string& file, const SourceOptions& options);
std::string preprocess_source(const std::filesystem::path& folder, const std::string& file,
                              const SourceOptions& options);

// Throws a `compile_error` Failure with spirv-val's finding.
void validate_shader(const Spirv& spirv, bool scalar_layout);

// Inlines, and unrolls what is marked [[unroll]]. Drivers would too, but NVIDIA's then makes far slower subgroup code.
// It drops unused constants, so read the shader's needs first.
Spirv optimize_shader(const Spirv& spirv, bool scalar_layout = false);

}  // namespace scanbench
