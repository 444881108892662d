// Harada's scan from Bullet: always three steps. Small tiles are scanned with Blelloch's sweeps, unpadded; one workgroup
// scans their totals; offset.comp applies them. The original holds all totals at once, which limits n. This one walks
// them TOP_SLOTS at a time with a carry. Traffic: 4n.
#version 460
#define TILE (2 * WORKGROUP_SIZE)
#if PASS_TOP
#define TREE_SLOTS TOP_SLOTS
#else
#define TREE_SLOTS TILE
#endif
#define TREE_PADDING 0
#include "tree.glsl"

void main() {
  uint tile = workgroup_tile();
  Element carry = carry_in();
#if PASS_UP
  scan_tree(tile * TILE, carry);
#else
  for (uint first = 0; first < pass.count; first += TOP_SLOTS) {
    scan_tree(first, carry);
    barrier();
  }
#endif
  if (gl_LocalInvocationIndex == 0) store_total(tile, carry);
}
