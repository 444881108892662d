// The scan of a tile that is held in registers. Each subgroup owns a contiguous run of it, as ROWS rows of one Vector
// per lane. Two options:
//   LOOKOUT      1: subgroup 0 holds no rows, and so is free as soon as the tile's total is known.
//   EARLY_TOTAL  1: the total is reduced first and the rows are scanned afterwards. That gives the total sooner, for
//                more work in all. It reorders operands, so it applies only to operators that commute.
#ifndef SCANBENCH_RUNS_GLSL
#define SCANBENCH_RUNS_GLSL

#ifndef EARLY_TOTAL
#define EARLY_TOTAL 1
#endif
#if ROWS * SCANBENCH_PLAIN_BYTES > 256
#error that many ROWS of this type would not fit in registers
#endif

#define ROW_ITEMS (SUBGROUP_SIZE * VECTOR_ITEMS)
#define RUN_ITEMS (ROWS * ROW_ITEMS)

#include "vectors.glsl"
#include "lookout.glsl"

// The caller's scratch, of RUNS elements: each run's total, until join_runs turns it into what precedes the run.
Element runs_scratch_get(uint run);
void runs_scratch_set(uint run, Element value);

#define REDUCES_FIRST (IS_COMMUTATIVE && (EARLY_TOTAL != 0 || MODE_REDUCE != 0))

// Scans the run in place, on its own, and returns its total.
#if SCANBENCH_LANES == 4 && !OP_OWN && !SCANBENCH_LAYERED && SHUFFLE_WIDTH >= 4
#include "quads.glsl"
#else
Element scan_rows(inout Vector rows[ROWS]) {
  Element total = identity();
  [[unroll]] for (uint r = 0; r < ROWS; ++r) {
    Element inclusive = shuffle_scan(reduce_vector(rows[r]));
    Element running = combine(total, lanes_before(inclusive));
    rows[r] = scan_vector(running, rows[r]);
    total = combine(total, lanes_total(inclusive));
  }
  return total;
}
#endif

// The total of one lane's rows.
Element reduce_own_rows(Vector rows[ROWS]) {
  Element total = reduce_vector(rows[0]);
  [[unroll]] for (uint r = 1; r < ROWS; ++r) total = combine(total, reduce_vector(rows[r]));
  return total;
}

// The run's total in one subgroup scan instead of one a row.
Element reduce_rows(Vector rows[ROWS]) { return lanes_total(shuffle_scan(reduce_own_rows(rows))); }

// For one subgroup, after a barrier: scans the runs' totals and returns the tile's total.
Element join_runs() {
  Element total = identity();
  [[unroll]] for (uint first = 0; first < RUNS; first += SUBGROUP_SIZE) {
    uint run = first + lane();
    Element inclusive = shuffle_scan(choose(run < RUNS, runs_scratch_get(min(run, RUNS - 1)), identity()));
    Element before = combine(total, lanes_before(inclusive));
    total = combine(total, lanes_total(inclusive));
    if (first + SUBGROUP_SIZE <= RUNS || run < RUNS) runs_scratch_set(run, before);  // Lanes part in the last turn only.
  }
  return total;
}

// A tile is scanned in three steps. This one gives its total to subgroup 0. It contains a barrier.
Element reduce_runs(inout Vector rows[ROWS]) {
  Element total = identity();
  if (holds_rows()) {
#if REDUCES_FIRST
    total = reduce_rows(rows);
#else
    total = scan_rows(rows);
#endif
    if (lane() == 0) runs_scratch_set(my_run(), total);
  }
  barrier();
  if (gl_SubgroupID == 0) total = join_runs();
  return total;
}

// What is left of the work that needs no prefix. A barrier must follow.
void scan_runs(inout Vector rows[ROWS]) {
#if REDUCES_FIRST && !MODE_REDUCE
  if (holds_rows()) scan_rows(rows);
#endif
}

// What precedes this subgroup's rows, given what precedes the tile.
Element prefix_of_run(Element before_tile) { return combine(before_tile, runs_scratch_get(my_run())); }

#endif
