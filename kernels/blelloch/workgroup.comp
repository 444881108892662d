// The two sweeps alone, for --scope workgroup.
#version 460
#define TILE (2 * WORKGROUP_SIZE)
#define TREE_SLOTS TILE
#define TREE_PADDING PADDING
#include "tree.glsl"
#include "repeats.glsl"

void main() {
  uint first = workgroup_tile() * TILE + gl_LocalInvocationIndex;
  Element inputs[2] = {load(first), load(first + WORKGROUP_SIZE)};
  Element items[2] = inputs;
  Element total = identity();
  FOR_EACH_REPEAT {
    [[unroll]] for (uint i = 0; i < 2; ++i) items[i] = again(inputs[i], MODE_REDUCE != 0 ? total : items[i]);
    total = identity();
    sweep_tree(items, total);
    barrier();
  }
  [[unroll]] for (uint i = 0; i < 2; ++i) store(first + i * WORKGROUP_SIZE, items[i]);
  if (gl_LocalInvocationIndex == 0) store_total(workgroup_tile(), total);
}
