// Standalone shaders, for contract 2: GLSL, HLSL, Slang or SPIR-V that knows nothing of this tool.
#pragma once

#include <string>

#include "kernel/manifest.h"
#include "kernel/sources.h"
#include "plan/plan.h"
#include "shader/needs.h"

namespace scanbench {

// Each throws a Failure that names the file.

// What a plan may give as `entry`.
Names standalone_entries(const SourcePlaces& places, const Shader& shader);

// Compiled and reflected, with no regard to a device's limits.
CompiledShader read_standalone(const SourcePlaces& places, const Shader& shader, const Params& params,
                               std::uint64_t vulkan_minor = SourceOptions().vulkan_minor, bool keeps_lines = false);

// Ready for a pipeline on this device. Source is optimised, as by `glslc -O`, unless it is to be sanitized; SPIR-V
// stays as it is.
CompiledShader compile_standalone(const SourcePlaces& places, const Shader& shader, const Params& params,
                                  std::uint32_t subgroup_size, const Limits& limits, bool sanitized = false);

}  // namespace scanbench
