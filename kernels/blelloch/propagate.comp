#version 460
#define TILE (2 * WORKGROUP_SIZE)
#include "propagate.glsl"

void main() { propagate(workgroup_tile()); }
