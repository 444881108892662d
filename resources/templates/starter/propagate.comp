#version 460
#define TILE (WORKGROUP_SIZE * ITEMS)  // The same tile as in scan.comp.
#include "propagate.glsl"

// Combines each scanned element with everything before its tile.
void main() { propagate(workgroup_tile()); }
