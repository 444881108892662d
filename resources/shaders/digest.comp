// Adds a hash of each word and its position into two sums. Any one changed word changes the first.
#version 460
#include "harness.glsl"

void main() {
  uvec4 low = uvec4(0), high = uvec4(0);
  uint per_workgroup = (job.count + grid_size() - 1) / grid_size() * gl_WorkGroupSize.x;
  uint first = gl_WorkGroupID.x * per_workgroup;
  for (uint i = first + gl_LocalInvocationIndex; i < min(first + per_workgroup, job.count); i += gl_WorkGroupSize.x) {
    uvec4 hash = scramble(QUADS[i] + (4 * i + uvec4(0, 1, 2, 3)) * 0x9E3779B9u);
    low += hash;
    high += hash * (hash >> 7 | 1u);
  }
  atomicAdd(RESULT[0], low.x + low.y + low.z + low.w);
  atomicAdd(RESULT[1], high.x + high.y + high.z + high.w);
}
