// Overwrites a large buffer, to push everything else out of the caches. The values vary, so they do not compress.
#version 460
#include "harness.glsl"

void main() {
  for (uint i = gl_GlobalInvocationID.x; i < job.count; i += grid_size()) {
    QUADS[i] = scramble(4 * i + uvec4(0, 1, 2, 3));
  }
}
