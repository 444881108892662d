// Scans a tile from everything before it: the carry at the top, a scanned total on the way down.
#version 460
#include "tile.glsl"

void main() {
  uint tile = workgroup_tile();
  Element prefix = PASS_TOP != 0 ? carry_in() : tile_prefix(tile);
  Tile held = load_tile(tile);
  Element total = reduce_tile(held);
  if (is_leader()) store_total(tile, combine(prefix, total));
  scan_tile(held);
  barrier();
  store_tile(tile, held, prefix);
}
