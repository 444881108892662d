// A tile held in registers. Each subgroup owns a contiguous run of it, as ROWS rows of one Vector per lane, so every
// access is 16 bytes wide and coalesced. Defines TILE.
#ifndef SCANBENCH_ROWS_GLSL
#define SCANBENCH_ROWS_GLSL

#define ROW_ITEMS (SUBGROUP_SIZE * VECTOR_ITEMS)
#define RUN_ITEMS (ROWS * ROW_ITEMS)
#define RUNS (WORKGROUP_SIZE / SUBGROUP_SIZE)
#define TILE (RUNS * RUN_ITEMS)

#include "vector.glsl"
#include "shuffle.glsl"

Vector rows[ROWS];

// Each run's total, until join_runs turns it into what precedes the run in its tile.
shared Element runs[RUNS];

uint run_start(uint tile) { return tile * TILE + gl_SubgroupID * RUN_ITEMS; }

// At most one vector of an array is cut by its end. Handling it apart keeps every row's access a single instruction.
uint cut_vector() { return pass.count - pass.count % VECTOR_ITEMS; }

void load_rows(uint tile) {
  uint first = run_start(tile) + lane() * VECTOR_ITEMS;
  uvec2 address = advance(pass.source, first * ELEMENT_BYTES);
  if (run_start(tile) + RUN_ITEMS <= pass.count) {
    [[unroll]] for (uint r = 0; r < ROWS; ++r) rows[r] = read_vector(address, r * SUBGROUP_SIZE);
    return;
  }
  Vector cut, empty;
  [[unroll]] for (uint i = 0; i < VECTOR_ITEMS; ++i) {
    cut.item[i] = load(cut_vector() + i);
    empty.item[i] = identity();
  }
  [[unroll]] for (uint r = 0; r < ROWS; ++r) {
    uint index = first + r * ROW_ITEMS;
    rows[r] = index == cut_vector() ? cut : empty;
    if (index < cut_vector()) rows[r] = read_vector(address, r * SUBGROUP_SIZE);
  }
}

void store_rows(uint tile, Element prefix) {
  if (MODE_REDUCE != 0) return;
  uint first = run_start(tile) + lane() * VECTOR_ITEMS;
  uvec2 address = advance(pass.target, first * ELEMENT_BYTES);
  if (run_start(tile) + RUN_ITEMS <= pass.count) {
    [[unroll]] for (uint r = 0; r < ROWS; ++r) write_vector(address, r * SUBGROUP_SIZE, prepend(prefix, rows[r]));
    return;
  }
  Vector cut = rows[0];
  bool holds_cut = false;
  [[unroll]] for (uint r = 0; r < ROWS; ++r) {
    uint index = first + r * ROW_ITEMS;
    if (index < cut_vector()) write_vector(address, r * SUBGROUP_SIZE, prepend(prefix, rows[r]));
    cut = index == cut_vector() ? rows[r] : cut;
    holds_cut = holds_cut || index == cut_vector();
  }
  if (holds_cut) {
    [[unroll]] for (uint i = 0; i < VECTOR_ITEMS; ++i) store(cut_vector() + i, combine(prefix, cut.item[i]));
  }
}

// Scans the run in place, on its own, and returns its total.
Element scan_rows() {
  Element total = identity();
  [[unroll]] for (uint r = 0; r < ROWS; ++r) {
    Element inclusive = shuffle_scan(reduce_vector(rows[r]));
    Element running = combine(total, lanes_before(inclusive));
    rows[r] = scan_vector(running, rows[r]);
    total = combine(total, lanes_total(inclusive));
  }
  return total;
}

// The run's total in one subgroup scan instead of one a row. It reorders the operands.
Element reduce_rows() {
  Element total = reduce_vector(rows[0]);
  [[unroll]] for (uint r = 1; r < ROWS; ++r) total = combine(total, reduce_vector(rows[r]));
  return lanes_total(shuffle_scan(total));
}

// For one subgroup, after a barrier: scans `runs` and returns the tile's total.
Element join_runs() {
  Element total = identity();
  [[unroll]] for (uint first = 0; first < RUNS; first += SUBGROUP_SIZE) {
    uint run = first + lane();
    Element inclusive = shuffle_scan(run < RUNS ? runs[run] : identity());
    Element before = combine(total, lanes_before(inclusive));
    if (run < RUNS) runs[run] = before;
    total = combine(total, lanes_total(inclusive));
  }
  return total;
}

// The quickest way to a tile's total, which subgroup 0 gets. finish_rows then leaves each run scanned.
Element reduce_tile(uint tile) {
  load_rows(tile);
  Element total = IS_COMMUTATIVE ? reduce_rows() : scan_rows();
  if (lane() == 0) runs[gl_SubgroupID] = total;
  barrier();
  if (gl_SubgroupID == 0) total = join_runs();
  return total;
}

void finish_rows() {
  if (IS_COMMUTATIVE) scan_rows();
}

#endif
