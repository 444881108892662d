// The only changes that a shipped shader undergoes.
#pragma once

#include "shader/compiler.h"

namespace scanbench {

// Drops the notes for tools that DXC and Slang can add: a driver takes them only with further extensions, and a
// spirv-val that is older than the compiler refuses them. The module need not be valid.
Spirv without_notes(Spirv spirv);

// Drops the offsets and strides that naga gives to types which lie in no buffer, such as a shared array's. They mean
// nothing there, Vulkan forbids them, and SPIRV-Tools has refused them since 2025. The module need not be valid.
Spirv without_stray_layouts(Spirv spirv);

// HLSL's WavePrefix functions leave out the lane's own value, but glslang 12 compiles them as inclusive scans.
void make_wave_prefixes_exclusive(Spirv& spirv);

}  // namespace scanbench
