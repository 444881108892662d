// The layout of a tile for select. A lane holds one quad of each stripe, so a wide element lies over several lanes. The
// kept elements are counted first, and moved once the prefix is known.
//
// It counts in units, which are what one store can write: a quad of elements that fill whole quads, half a word of f16
// and bf16, and otherwise a word.
#include "packed_tile.glsl"

#define STRIPES HELD_QUADS
#define UNIT_BYTES (SCANBENCH_OUTPUT_BYTES >= 16 ? 16 : SCANBENCH_OUTPUT_BYTES == 2 ? 2 : 4)
const uint ELEMENT_UNITS = SCANBENCH_OUTPUT_BYTES / UNIT_BYTES, QUAD_UNITS = 16 / UNIT_BYTES;

struct Tile {
  Packed stored;
  uint kept[(STRIPES + 1) / 2];  // For each stripe, in half a word: the units that the lanes up to this one keep.
};

#define SPLIT_TILE(held)  // This layout loses nothing by staying whole.

uint lane_offset(uint q) { return memory_lane(); }
uint quad_offset(uint q) { return q * SUBGROUP_SIZE; }

uvec4 stripe(Tile held, uint s) { return QUAD_OF(held.stored, mirrored(s, STRIPES)); }

Tile empty_tile() {
  Tile held;
  held.stored = no_quads();
  return held;
}

Tile load_tile(uint tile, bool atomically) {
  Tile held;
  if (holds_run()) {
    held.stored = read_quads(tile, atomically);
    if (VECTOR_ITEMS > 1) pad_quads(tile, held.stored);
  }
  return held;
}

uint kept_through(Tile held, uint s) { return held.kept[s / 2] >> s % 2 * 16 & 0xFFFFu; }

#if SCANBENCH_OUTPUT_BYTES >= 16
#if SUBGROUP_SIZE % PACKED_QUADS != 0
#error select needs a lane for each 16 bytes of an element
#endif

uint kept_in(uvec4 quad) {
  uvec2 bits = (quad.xy | quad.zw) & ~uvec2(SCANBENCH_EVEN_SIGN, SCANBENCH_ODD_SIGN);
  uint in_element = bits.x | bits.y;
  [[unroll]] for (uint step = 0; step < LOG2(PACKED_QUADS); ++step) in_element |= subgroupShuffleXor(in_element, 1u << step);
  return uint(in_element != 0);
}

void scan_tile(inout Tile held) {}

void store_run(uint tile, Tile held, Element before_run, bool atomically) {
  uint end = before_run * ELEMENT_UNITS;
  [[unroll]] for (uint s = 0; s < STRIPES; ++s) {
    uint through = kept_through(held, s), unit = end + through - 1;
    bool is_kept = kept_in(stripe(held, s)) != 0;
    end += lanes_total(through);
    if (is_kept) MEMORY_TARGET_QUAD(MEMORY_OUTPUT, unit ^ mirrored(0, PACKED_QUADS)) = stripe(held, s);
    wait_for_lanes();
  }
}
#else
#include "select_stage.glsl"  // kept_in, scan_tile and store_run, for elements that share a quad.
#endif

// Two stripes share one subgroup scan.
Element reduce_tile(inout Tile held) {
  uint kept = 0;
  if (holds_run()) {
    [[unroll]] for (uint s = 0; s < STRIPES; s += 2) {
      uint second = s + 1 < STRIPES ? kept_in(stripe(held, min(s + 1, STRIPES - 1))) : 0;
      held.kept[s / 2] = shuffle_scan(kept_in(stripe(held, s)) | second << 16);
      kept += held.kept[s / 2];
    }
  }
  return join_runs(((kept & 0xFFFFu) + (kept >> 16)) / ELEMENT_UNITS, SUBGROUP_SIZE - 1);
}
