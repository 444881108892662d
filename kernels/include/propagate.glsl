// The usual `down` pass: combines each element of a scanned tile with the tile's prefix.
#ifndef SCANBENCH_PROPAGATE_GLSL
#define SCANBENCH_PROPAGATE_GLSL

#include "scanbench.glsl"

void propagate(uint tile) {
  Element prefix = tile_prefix(tile);
  Element items[TILE / WORKGROUP_SIZE];
  uint first = tile * TILE + gl_LocalInvocationIndex;
  [[unroll]] for (uint i = 0; i < TILE / WORKGROUP_SIZE; ++i) items[i] = load_partial(first + i * WORKGROUP_SIZE);
  [[unroll]] for (uint i = 0; i < TILE / WORKGROUP_SIZE; ++i) {
    store(first + i * WORKGROUP_SIZE, combine(prefix, items[i]));
  }
}

#endif
