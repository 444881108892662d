// The layout of a tile in blocks. Each lane holds BLOCK_ITEMS neighbouring elements, and works through them alone: once
// to reduce them, and once more to scan them when the prefix is known. So an element takes two applications of the
// operator, whether or not that commutes, and a run takes one subgroup scan. Each output is rounded once.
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

void scan_tile(inout Tile held) {}

void store_run(uint tile, Tile held, Element before_run, bool atomically) {
  Element before = combine(before_run, held.before);
  Packed scanned = scan_block(held.block, held.heads, SCANBENCH_VALUE_OF(before));
  trade_quads(scanned);
  write_quads(tile, scanned, atomically);
}
