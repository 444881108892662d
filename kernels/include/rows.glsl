// A tile held in registers. Each subgroup owns a contiguous run of it, as ROWS rows of one Vector per lane, so every
// access is 16 bytes wide and coalesced. Defines TILE. Two options:
//   LOOKOUT      1: subgroup 0 holds no rows, and so is free as soon as the tile's total is known.
//   EARLY_TOTAL  1: the total is reduced first and the rows are scanned afterwards. That gives the total sooner, for
//                more work in all. It reorders operands, so it applies only to operators that commute.
#ifndef SCANBENCH_ROWS_GLSL
#define SCANBENCH_ROWS_GLSL

#ifndef LOOKOUT
#define LOOKOUT 0
#endif
#ifndef EARLY_TOTAL
#define EARLY_TOTAL 1
#endif
#if ROWS < 1 || ROWS > 32 || LOOKOUT > 1 || WORKGROUP_SIZE / SUBGROUP_SIZE <= LOOKOUT
#error ROWS must be 1 to 32 and LOOKOUT 0 or 1 and at least one subgroup must hold rows
#elif ROWS * ELEMENT_BYTES > 256
#error that many ROWS of this type would not fit in registers
#endif

#define ROW_ITEMS (SUBGROUP_SIZE * VECTOR_ITEMS)
#define RUN_ITEMS (ROWS * ROW_ITEMS)
#define RUNS (WORKGROUP_SIZE / SUBGROUP_SIZE - LOOKOUT)
#define TILE (RUNS * RUN_ITEMS)

#include "vector.glsl"
#include "shuffle.glsl"

Vector rows[ROWS];

// Each run's total, until join_runs turns it into what precedes the run in its tile.
shared Element runs[RUNS];

const bool REDUCES_FIRST = IS_COMMUTATIVE && (EARLY_TOTAL != 0 || MODE_REDUCE != 0);

bool holds_rows() { return LOOKOUT == 0 || gl_SubgroupID != 0; }
uint my_run() { return gl_SubgroupID - LOOKOUT; }
uint run_start(uint tile) { return tile * TILE + my_run() * RUN_ITEMS; }
bool is_whole(uint tile) { return tile * TILE + TILE <= pass.count; }

// At most one vector of an array is cut by its end. Handling it apart keeps every row's access a single instruction.
uint cut_vector() { return pass.count - pass.count % VECTOR_ITEMS; }

void load_rows(uint tile) {
  uint first = run_start(tile) + lane() * VECTOR_ITEMS;
  uvec2 address = advance(pass.source, first * ELEMENT_BYTES);
  if (is_whole(tile)) {
    [[unroll]] for (uint r = 0; r < ROWS; ++r) rows[r] = read_vector(address, r * SUBGROUP_SIZE);
  } else {
    int to_cut = int(cut_vector() - first);
    [[unroll]] for (int r = 0; r < ROWS; ++r) {
      [[unroll]] for (uint i = 0; i < VECTOR_ITEMS; ++i) rows[r].item[i] = identity();
      if (r * ROW_ITEMS < to_cut) rows[r] = read_vector(address, r * SUBGROUP_SIZE);
    }
    [[unroll]] for (uint i = 1; i < VECTOR_ITEMS; ++i) {
      Element item = load(cut_vector() + i - 1);
      [[unroll]] for (int r = 0; r < ROWS; ++r) {
        rows[r].item[i - 1] = choose(r * ROW_ITEMS == to_cut, item, rows[r].item[i - 1]);
      }
    }
  }
}

void store_rows(uint tile, Element prefix) {
#if !MODE_REDUCE
  uint first = run_start(tile) + lane() * VECTOR_ITEMS;
  uvec2 address = advance(pass.target, first * ELEMENT_BYTES);
  if (is_whole(tile)) {
    [[unroll]] for (uint r = 0; r < ROWS; ++r) write_vector(address, r * SUBGROUP_SIZE, prepend(prefix, rows[r]));
  } else {
    int to_cut = int(cut_vector() - first);
    Vector cut = rows[0];
    [[unroll]] for (int r = 0; r < ROWS; ++r) {
      if (r * ROW_ITEMS < to_cut) write_vector(address, r * SUBGROUP_SIZE, prepend(prefix, rows[r]));
      [[unroll]] for (uint i = 0; i < VECTOR_ITEMS; ++i) {
        cut.item[i] = choose(r * ROW_ITEMS == to_cut, rows[r].item[i], cut.item[i]);
      }
    }
    if (uint(to_cut) < RUN_ITEMS && uint(to_cut) % ROW_ITEMS == 0) {
      [[unroll]] for (uint i = 1; i < VECTOR_ITEMS; ++i) store(cut_vector() + i - 1, combine(prefix, cut.item[i - 1]));
    }
  }
#endif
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

// The run's total in one subgroup scan instead of one a row.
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
    Element inclusive = shuffle_scan(choose(run < RUNS, runs[min(run, RUNS - 1)], identity()));
    Element before = combine(total, lanes_before(inclusive));
    total = combine(total, lanes_total(inclusive));
    if (run < RUNS) runs[run] = before;
  }
  return total;
}

// A tile is scanned in three steps. This one loads it and gives its total to subgroup 0. It contains a barrier.
Element reduce_tile(uint tile) {
  Element total = identity();
  if (holds_rows()) {
    load_rows(tile);
    total = REDUCES_FIRST ? reduce_rows() : scan_rows();
    if (lane() == 0) runs[my_run()] = total;
  }
  barrier();
  if (gl_SubgroupID == 0) total = join_runs();
  return total;
}

// What is left of the work that needs no prefix. A barrier must follow.
void scan_tile() {
  if (REDUCES_FIRST && MODE_REDUCE == 0 && holds_rows()) scan_rows();
}

// Applies everything before the tile, and writes it.
void store_tile(uint tile, Element prefix) {
  if (holds_rows()) store_rows(tile, combine(prefix, runs[my_run()]));
}

#endif
