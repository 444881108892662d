#version 460
#define TILE (2 * WORKGROUP_SIZE)
#include "propagate.glsl"

void main() {
  // Nothing precedes the first tile, unless an earlier piece does.
  if (workgroup_tile() > 0 || pass.has_carry != 0) propagate(workgroup_tile());
}
