// Copies `job.count` bytes, which start `job.skip` and `job.source_skip` words in. The source repeats after `job.period` words.
#version 460
#include "harness.glsl"

void main() {
  for (uint i = gl_GlobalInvocationID.x; 4 * i < job.count; i += grid_size()) {
    uint from = job.source_skip + i % job.period, to = job.skip + i, bytes = job.count - 4 * i;
    uint word = SOURCE[from / 4][from % 4];
    if (bytes < 4) word = bitfieldInsert(QUADS[to / 4][to % 4], word, 0, int(8 * bytes));
    QUADS[to / 4][to % 4] = word;
  }
}
