// Loads and stores stripes of Vectors under the adapter, in reverse or from a narrower type.
#include "packed_tile.glsl"
#include "packed_values.glsl"

uint lane_offset(uint q) { return memory_lane() * PACKED_QUADS; }
uint quad_offset(uint q) { return (q - q % PACKED_QUADS) * SUBGROUP_SIZE + q % PACKED_QUADS; }

Tile load_tile(uint tile, bool atomically) {
  Tile held;
  if (holds_run()) {
    Packed stored = read_quads(tile, atomically);
    pad_quads(tile, stored);
    [[unroll]] for (uint v = 0; v < ROWS; ++v) held.vectors[v].item = unpack_vector(stored.vectors[mirrored(v, ROWS)]).item;
  }
  return held;
}

void store_run(uint tile, Tile held, Element before_run, bool atomically) {
  Packed stored;
  [[unroll]] for (uint v = 0; v < ROWS; ++v) {
    stored.vectors[mirrored(v, ROWS)] = pack_vector(PlainVector(prepend(before_run, held.vectors[v]).item));
  }
  write_quads(tile, stored, atomically);
}
