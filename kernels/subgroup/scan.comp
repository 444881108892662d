// Each workgroup scans a tile with one to three levels of subgroup scans, after Nabla's workgroup2. The tiles' totals
// are scanned the same way, and propagate.comp applies them. Traffic: 4n.
#version 460
#include "levels.glsl"
#include "accessors.glsl"
#include "scratch.glsl"

void main() {
  uint tile = workgroup_tile();
  Element total = scan_workgroup(tile * TILE, carry_in());
  if (invocation() == WORKGROUP_SIZE - 1) store_total(tile, total);
}
