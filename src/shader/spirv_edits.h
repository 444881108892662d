// The only two changes that a shipped shader undergoes.
#pragma once

#include "shader/compiler.h"

namespace scanbench {

// Drops the notes for tools that DXC and Slang can add: a driver takes them only with further extensions, and a
// spirv-val that is older than the compiler refuses them. The module need not be valid.
Spirv without_notes(Spirv spirv);

// HLSL's WavePrefix functions leave out the lane's own value, but glslang 12 compiles them as inclusive scans.
void make_wave_prefixes_exclusive(Spirv& spirv);

}  // namespace scanbench
