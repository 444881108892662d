// Merrill and Grimshaw's reduce-then-scan. The way up only reads, so the traffic is 3n, and no tile waits on another.
#version 460
#include "rows.glsl"

void main() {
  Element total = reduce_tile(workgroup_tile());
  if (invocation() == 0) store_total(workgroup_tile(), total);
}
