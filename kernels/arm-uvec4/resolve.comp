// Combines each scanned block with the scanned total before it, from one buffer into another. The first block's prefix
// is the identity, so it is copied.
#version 460
#define TILE (WORKGROUP_SIZE * 4 * VECTOR_ITEMS)
#include "vector.glsl"

void main() {
  uint tile = workgroup_tile();
  uint first = tile * TILE + gl_LocalInvocationIndex * 4 * VECTOR_ITEMS;
  Element prefix = tile_prefix(tile);
  Vector vectors[4];
  [[unroll]] for (uint v = 0; v < 4; ++v) vectors[v] = load_partial_vector(first + v * VECTOR_ITEMS);
  [[unroll]] for (uint v = 0; v < 4; ++v) store_vector(first + v * VECTOR_ITEMS, prepend(prefix, vectors[v]));
}
