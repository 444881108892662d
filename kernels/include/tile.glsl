// Loads a tile into registers, scans it there and stores it. Every access is 16 bytes wide and coalesced. It defines TILE
// from ROWS and WORKGROUP_SIZE. A Tile is one invocation's share. The whole workgroup calls these, in this order:
//
//   Tile held = load_tile(tile);        With offsets, it contains barriers.
//   Element total = reduce_tile(held);  The lookout gets the tile's total. It contains a barrier.
//   scan_tile(held);                    The rest of the work that needs no prefix. A barrier must follow.
//   store_tile(tile, held, prefix);     Applies everything before the tile, and writes it.
//
// SPLIT_TILE(held) changes no value. Put it after branches that each leave a different tile in `held`. Otherwise spirv-opt
// merges them as one large struct, and NVIDIA's compiler then makes code that is up to 11% slower. That much works
// even in a branch that is never taken. Where it runs, it also reverses the order of the merged values, which moves the
// compiler's use of registers. Time any change to either.
#ifndef SCANBENCH_TILE_GLSL
#define SCANBENCH_TILE_GLSL

#include "primitives/runs.glsl"

#define TILE (RUNS * RUN_ITEMS)

#include "vector.glsl"
#include "detail/plain.glsl"
#include "detail/quads.glsl"

// Each subgroup writes its run's total. The lookout replaces that with what precedes the run, which store_tile reads.
shared Element run_prefixes[RUNS];
Element runs_scratch_get(uint run) { return run_prefixes[run]; }
void runs_scratch_set(uint run, Element value) { run_prefixes[run] = value; }

uint run_start(uint tile) { return tile * TILE + my_run() * RUN_ITEMS; }

// There are three layouts. The totals of tiles under the adapter always take the usual one.
#define IS_STORED_AS_IS (!SCANBENCH_SEGMENTED && SCANBENCH_STORED_BYTES == ELEMENT_BYTES && SCANBENCH_OUTPUT_BYTES == ELEMENT_BYTES)
#define IN_BLOCKS (SCANBENCH_ADAPTED && (SCANBENCH_SEGMENTED || SCANBENCH_IS_NARROW || BLOCK_LANES) || BLOCK_LANES && IS_STORED_AS_IS)
#if IN_BLOCKS
#include "detail/stored.glsl"
#endif
#if SCANBENCH_SELECTS
#include "detail/tile_select.glsl"
#elif IN_BLOCKS
#include "detail/tile_blocks.glsl"  // Segments and half floats; and with BLOCK_LANES, wide or costly elements.
#else
#include "detail/tile_vectors.glsl"  // The usual one.
#endif

#if SCANBENCH_ADAPTED || IN_BLOCKS
// Tile totals and row totals are not the output of a scan, and go through the adapter's own loads and stores.
void store_one_by_one(uint tile, Element running) {
  [[unroll]] for (uint v = 0; v < ROWS; ++v) {
    uint index = run_start(tile) + v * STRIPE_ITEMS + lane() * VECTOR_ITEMS;
    Vector vector = load_vector(index);
    Element inclusive = shuffle_scan(reduce_vector(vector));
    Element before = combine(running, lanes_before(inclusive));
    running = combine(running, lanes_total(inclusive));
    store_vector(index, scan_vector(before, vector));
  }
}

void store_tile(uint tile, Tile held, Element before_tile, bool atomically) {
#if SCANBENCH_ADAPTED && (PASS_UP || SCANBENCH_ROW_TOTALS)
  if (holds_run()) store_one_by_one(tile, prefix_of_run(before_tile));
#elif !MODE_REDUCE
  if (holds_run()) store_run(tile, held, prefix_of_run(before_tile), atomically);
#endif
#if SCANBENCH_HAS_OFFSETS
  leave_hints(tile);
#endif
}
#endif

// As a last argument in place, for a tile that one workgroup may read while another overwrites it.
const bool ATOMICALLY = true;

Tile load_tile(uint tile) { return load_tile(tile, !ATOMICALLY); }
void store_tile(uint tile, Tile held, Element prefix) { store_tile(tile, held, prefix, !ATOMICALLY); }

#endif
