// Merrill and Grimshaw's reduce-then-scan. The way up only reads, so the traffic is 3n, and no tile waits on another.
#version 460
#include "tile.glsl"

void main() {
  Tile held = load_tile(workgroup_tile());
  Element total = reduce_tile(held);
  if (is_leader()) store_total(workgroup_tile(), total);
}
