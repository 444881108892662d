// Scans a tile from everything before it: the carry at the top, a scanned total on the way down.
#version 460
#include "rows.glsl"

void main() {
  uint tile = workgroup_tile();
  Element prefix = PASS_TOP != 0 ? carry_in() : tile_prefix(tile);
  Element total = reduce_tile(tile);
  if (invocation() == 0) store_total(tile, combine(prefix, total));
  scan_tile();
  barrier();
  store_tile(tile, prefix);
}
