// A chain of dependent arithmetic, whose time depends on the shader clock alone.
#version 460
#include "harness.glsl"

void main() {
  uvec4 x = uvec4(gl_GlobalInvocationID.x, 1, 2, 3);
  for (uint i = 0; i < job.count; ++i) x = scramble(x) + i;
  if (x == uvec4(0)) RESULT[0] = 1;  // Keeps the chain alive.
}
