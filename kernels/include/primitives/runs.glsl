// The scan of a tile that is held in registers. Each subgroup holds one run of the tile, as ROWS stripes. A stripe is one
// Vector for each lane, with neighbouring lanes on neighbouring vectors.
//
// With EARLY_TOTAL 1, the total is reduced first and the vectors are scanned afterwards. That gives the total sooner, for
// more work in all. It reorders operands, so it applies only to operators that commute.
#ifndef SCANBENCH_RUNS_GLSL
#define SCANBENCH_RUNS_GLSL

#ifndef EARLY_TOTAL
#define EARLY_TOTAL 1
#endif
#if ROWS * SCANBENCH_VALUE_BYTES > 256
#error that many ROWS of this type would not fit in registers
#endif

#include "roles.glsl"
#include "vectors.glsl"

#define STRIPE_ITEMS (SUBGROUP_SIZE * VECTOR_ITEMS)
#define RUN_ITEMS (ROWS * STRIPE_ITEMS)
#define REDUCES_FIRST (IS_COMMUTATIVE && (EARLY_TOTAL != 0 || MODE_REDUCE != 0))

// The caller's scratch, of RUNS elements: each run's total, until join_runs turns it into what precedes the run.
Element runs_scratch_get(uint run);
void runs_scratch_set(uint run, Element value);

// Scans the run in place, on its own, and returns its total.
#if TYPE_U32X4 && !SCANBENCH_SEGMENTED && SHUFFLE_WIDTH >= 4
#include "../detail/u32x4.glsl"
#else
Element scan_run(inout Vector vectors[ROWS]) {
  Element total = identity();
  [[unroll]] for (uint v = 0; v < ROWS; ++v) {
    Element inclusive = shuffle_scan(reduce_vector(vectors[v]));
    Element running = combine(total, lanes_before(inclusive));
    vectors[v] = scan_vector(running, vectors[v]);
    total = combine(total, lanes_total(inclusive));
  }
  return total;
}
#endif

// The total of one lane's vectors. They are not neighbours, so the operator must commute.
Element reduce_vectors(Vector vectors[ROWS]) {
  Element total = reduce_vector(vectors[0]);
  [[unroll]] for (uint v = 1; v < ROWS; ++v) total = combine(total, reduce_vector(vectors[v]));
  return total;
}

// Takes each run's total from lane `from_lane`, and returns the tile's total to the lookout. It contains a barrier.
Element join_runs(Element total, uint from_lane) {
  if (holds_run() && lane() == from_lane) runs_scratch_set(my_run(), total);
  barrier();
  if (is_lookout()) {
    [[unroll]] for (uint first = 0; first < RUNS; first += SUBGROUP_SIZE) {
      uint run = first + lane();
      Element inclusive = runs_scratch_get(min(run, RUNS - 1));
      [[unroll]] for (uint step = 0; step < LOG2(min(RUNS, SUBGROUP_SIZE)); ++step) inclusive = shuffle_step(inclusive, 1u << step);
      Element before = lanes_before(inclusive), through = shuffle(inclusive, min(RUNS - first, SUBGROUP_SIZE) - 1);
      if (first > 0) before = combine(total, before), through = combine(total, through);
      total = through;
      if (first + SUBGROUP_SIZE <= RUNS || run < RUNS) runs_scratch_set(run, before);  // Only the last turn diverges.
    }
  }
  return total;
}

// Step 1 of 3 returns the tile's total to the lookout. It contains a barrier.
Element reduce_runs(inout Vector vectors[ROWS]) {
  Element total = identity();
  if (holds_run()) {
    if (REDUCES_FIRST) total = lanes_total(shuffle_scan(reduce_vectors(vectors)));
    else total = scan_run(vectors);
  }
  return join_runs(total, 0);
}

// Step 2 does the rest of the work that needs no prefix. A barrier must follow.
void scan_runs(inout Vector vectors[ROWS]) {
  if (REDUCES_FIRST && MODE_REDUCE == 0 && holds_run()) scan_run(vectors);
}

// Step 3: what precedes this subgroup's run, given what precedes the tile.
Element prefix_of_run(Element before_tile) { return combine(before_tile, runs_scratch_get(my_run())); }

#endif
