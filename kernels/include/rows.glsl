// tile.glsl for a kernel that holds one tile at a time, and so need not pass it around.
#ifndef SCANBENCH_ROWS_GLSL
#define SCANBENCH_ROWS_GLSL

#include "tile.glsl"

Tile scanbench_tile;

Element reduce_tile(uint tile) {
  scanbench_tile = load_tile(tile);
  return reduce_tile(scanbench_tile);
}

void scan_tile() { scan_tile(scanbench_tile); }
void store_tile(uint tile, Element prefix) { store_tile(tile, scanbench_tile, prefix); }

#endif
