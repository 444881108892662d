// The layout of a tile in blocks. Each lane holds BLOCK_ITEMS neighbouring elements, and works through them alone: once
// to reduce them, and once more to scan them. So a run takes one subgroup scan, whether or not the operator commutes.
#define BLOCK_ITEMS (ROWS * VECTOR_ITEMS)
uint block_in_run() { return lane() * BLOCK_ITEMS; }

#include "packed_tile.glsl"
#include "packed_values.glsl"
#include "block_heads.glsl"
#include "block_trade.glsl"
#include "block_scan.glsl"

struct Tile {
  Packed block;
  Heads heads;
  Element before;  // What precedes the block in its run.
  int first_head;  // Of the run, once that has been scanned on its own.
};

#define SPLIT_TILE(held)  // This layout loses nothing by staying whole.

Tile empty_tile() {
  Tile held;
  held.block = no_quads();
  return held;
}

Tile load_tile(uint tile, bool atomically) {
  const bool HEADS_FIRST = SCANBENCH_KEY_BYTES == 4;  // Keys need the registers first.
  Tile held;
  if (holds_run() && !HEADS_FIRST) held.block = read_quads(tile, atomically);
  mark_tile(tile);
  if (holds_run()) {
    held.heads = find_heads(tile);
    if (HEADS_FIRST) held.block = read_quads(tile, atomically);
    pad_quads(tile, held.block);
    trade_quads(held.block);
  }
  return held;
}

Element reduce_tile(inout Tile held) {
  Element inclusive = identity();
  if (holds_run()) {
    inclusive = shuffle_scan(reduce_block(held.block, held.heads));
    held.before = lanes_before(inclusive);
  }
  return join_runs(inclusive, SUBGROUP_SIZE - 1);
}

// The scan can fill the wait for the prefix, which then goes to each element before the run's first head. But that applies
// the operator a third time, to whole values. So wide elements and half floats scan after the wait, and so does a tile
// with BLOCK_LANES, which is for costly operators.
#if SCANBENCH_SEGMENTED && !BLOCK_LANES && !SCANBENCH_IS_NARROW && SCANBENCH_OUTPUT_BYTES <= 16 && !PASS_UP && !SCANBENCH_ROW_TOTALS
void scan_tile(inout Tile held) {
  if (holds_run()) {
    held.first_head = first_head_of_run(held.heads);
    held.block = scan_block(held.block, held.heads, held.before.value);
    trade_quads(held.block);
  }
}

void store_run(uint tile, Tile held, Element before_run, bool atomically) {
  [[unroll]] for (uint q = 0; q < HELD_QUADS; ++q) {
    int to_head = held.first_head - int(mirrored(lane_offset(q) + quad_offset(q), RUN_ITEMS / VECTOR_ITEMS) * VECTOR_ITEMS);
    PlainVector vector;
    [[unroll]] for (int i = 0; i < VECTOR_ITEMS; ++i) {
      Plain item = from_words(output_in(QUAD_OF(held.block, q), slot_of(i)).word);
      vector.item[i] = choose(i < to_head, combine(before_run.value, item), item);
    }
    held.block.vectors[q] = pack_vector(vector);
  }
  write_quads(tile, held.block, atomically);
}
#else
void scan_tile(inout Tile held) {}

void store_run(uint tile, Tile held, Element before_run, bool atomically) {
  Element before = combine(before_run, held.before);
  Packed scanned = scan_block(held.block, held.heads, SCANBENCH_VALUE_OF(before));
  trade_quads(scanned);
  write_quads(tile, scanned, atomically);
}
#endif
