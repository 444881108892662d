// Blelloch's scan, as Harris, Sengupta and Owens put it on a GPU: each workgroup sweeps up and down a tree in shared
// memory. The tiles' totals are scanned the same way, and propagate.comp applies them. Traffic: 4n.
#version 460
#define TILE (2 * WORKGROUP_SIZE)
#define TREE_SLOTS TILE
#define TREE_PADDING PADDING
#include "tree.glsl"

void main() {
  uint tile = workgroup_tile();
  Element carry = carry_in();
  scan_tree(tile * TILE, carry);
  if (gl_LocalInvocationIndex == 0) store_total(tile, carry);
}
