// An exclusive scan of one tile by one invocation.
#version 460
#define WORKGROUP_SIZE 1
#define TILE 256
#include "scanbench.glsl"

void main() {
  Element running = identity();
  [[dont_unroll]] for (uint i = 0; i < pass.count; ++i) {
    store(i, running);
    running = combine(running, load(i));
  }
}
