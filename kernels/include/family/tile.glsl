// What rows.glsl offers, for the members of the scan family. The tile stays in registers as it is stored, so that a
// narrow type or a flag costs no register for each element. It is reduced first, and scanned only once its prefix is
// known, which rounds each output once and leaves nothing to patch up.
#include "held.glsl"
#if SCANBENCH_PAIRS
#include "heads.glsl"
#endif
#if SCANBENCH_SELECTS
#include "compact.glsl"
#else
#include "scan.glsl"
#endif

// Loads the tile and gives its total to subgroup 0. It contains a barrier.
Element reduce_tile(uint tile) {
  Element total = identity();
  if (holds_rows()) {
#if SCANBENCH_PAIRS
    load_heads(tile);
#endif
    load_held(tile);
    total = reduce_held();
    if (lane() == 0) runs_scratch_set(my_run(), total);
  }
  barrier();
  if (gl_SubgroupID == 0) total = join_runs();
  return total;
}

// A barrier must follow.
void scan_tile() {
#if SCANBENCH_SELECTS && !PASS_UP
  if (holds_rows()) pack_run();
#endif
}

// What `up` stores is Elements and not output, so it takes the layer's own way.
void store_partials(uint tile, Element running) {
  [[unroll]] for (uint r = 0; r < ROWS; ++r) {
    Vector vector = load_vector(row_start(tile, r));
    Element inclusive = shuffle_scan(reduce_vector(vector));
    Element before = combine(running, lanes_before(inclusive));
    store_vector(row_start(tile, r), scan_vector(before, vector));
    running = combine(running, lanes_total(inclusive));
  }
}

// Applies everything before the tile, and writes it.
void store_tile(uint tile, Element prefix) {
#if MODE_REDUCE
#elif PASS_UP
  if (holds_rows()) store_partials(tile, prefix_of_run(prefix));
#else
  if (holds_rows()) store_run(tile, prefix_of_run(prefix));
#endif
}
