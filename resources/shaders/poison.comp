// Overwrites the last scan's results with garbage. Given the input, it reads that alongside, as a scan would, so that
// the caches end up as a scan leaves them. `job.count` is in words.
#version 460
#include "harness.glsl"

const uint SALT = 0x5EED1E55u;

void main() {
  uint quads = job.count / 4;
  for (uint i = gl_GlobalInvocationID.x; i < quads; i += grid_size()) {
    uvec4 seed = 4 * i + uvec4(0, 1, 2, 3);
    if (job.reads_source != 0) seed += SOURCE[i];
    QUADS[i] = scramble(seed ^ SALT);
  }
  // Not through Words(job.quads): SwiftShader crashes on a cast from one reference to another.
  uint word = 4 * quads + gl_GlobalInvocationID.x;
  if (word < job.count) QUADS[quads][word % 4] = scramble(uvec4(word ^ SALT)).x;
}
