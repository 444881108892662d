// Loads, scans and stores a tile of u32x16, whose four quads never mix. A lane holds the same quad, its column, of ROWS
// elements. So accesses are coalesced as they are, and no register holds a whole Element, which leaves them for data.
#if !TYPE_U32X16 || SCANBENCH_ADAPTED || SCANBENCH_IN_PLACE || BLOCK_LANES
#error COLUMNS is for the plain scan of u32x16 into a separate buffer and excludes BLOCK_LANES
#elif SUBGROUP_SIZE < 4
#error COLUMNS needs subgroups of 4 lanes or more
#endif

#include "primitives/roles.glsl"

#define RUN_QUADS (ROWS * SUBGROUP_SIZE)
#define TILE (RUNS * RUN_QUADS / 4)

#include "scanbench.glsl"

// A lane's elements come in groups of neighbours, and each group takes one scan across the lanes of the column.
const uint GROUP = 2 - ROWS % 2;

struct Columns { uvec4 quads[ROWS]; };

shared uvec4 run_totals[RUNS][4];  // Each subgroup writes its own, and the workgroup reads them.

uint column() { return lane() % 4; }

// Where a quad lies in the array: the part that depends on the lane, and the constant part.
uint first_quad(uint tile) { return (tile * RUNS + my_run()) * RUN_QUADS + (lane() - column()) * GROUP + column(); }
int quad_offset(uint q) { return int((q - q % GROUP) * SUBGROUP_SIZE + q % GROUP * 4); }

// The lane's quads are those whose offset is below this.
int quads_left(uint tile) { return int(pass.count * 4 - first_quad(tile)); }

uvec4 combine_quads(uvec4 left, uvec4 right) { return APPLY(left, right); }

uvec4 quad_from_below(uvec4 quad, uint distance) {
  [[unroll]] for (uint w = 0; w < 4; ++w) quad[w] = word_from_below(quad[w], distance);
  return mix(NEUTRAL, quad, bvec4(lane() >= distance));
}

uvec4 scan_across_lanes(uvec4 quad) {
  [[unroll]] for (uint step = 2; step < LOG2(SUBGROUP_SIZE); ++step) {
    quad = combine_quads(quad_from_below(quad, 1u << step), quad);
  }
  return quad;
}

Columns empty_columns() {
  Columns held;
  [[unroll]] for (uint q = 0; q < ROWS; ++q) held.quads[q] = NEUTRAL;
  return held;
}

Columns load_columns(uint tile) {
  Columns held = empty_columns();
  if (holds_run()) {
    MemoryPlace place = MEMORY_PLACE(source, first_quad(tile) * 16);
    [[unroll]] for (uint q = 0; q < ROWS; ++q) {
      if (quad_offset(q) < quads_left(tile)) held.quads[q] = MEMORY_SOURCE_QUAD(place, quad_offset(q));
    }
  }
  return held;
}

// Fills run_totals. It ends in a barrier.
void reduce_columns(Columns held) {
  if (holds_run()) {
    uvec4 total = held.quads[0];
    [[unroll]] for (uint q = 1; q < ROWS; ++q) total = combine_quads(total, held.quads[q]);
    total = scan_across_lanes(total);
    if (lane() >= SUBGROUP_SIZE - 4) run_totals[my_run()][column()] = total;
  }
  barrier();
}

// Scans the tile on its own.
void scan_columns(inout Columns held) {
  if (!holds_run()) return;
  uvec4 before = NEUTRAL;
  [[unroll]] for (uint run = 0; run + 1 < RUNS; ++run) {
    before = mix(before, combine_quads(before, run_totals[run][column()]), bvec4(run < my_run()));
  }
  [[unroll]] for (uint first = 0; first < ROWS; first += GROUP) {
    uvec4 total = held.quads[first];
    [[unroll]] for (uint i = 1; i < GROUP; ++i) total = combine_quads(total, held.quads[first + i]);
    total = scan_across_lanes(total);
    uvec4 running = combine_quads(before, quad_from_below(total, 4));
    before = combine_quads(before, subgroupShuffle(total, SUBGROUP_SIZE - 4 + column()));
    [[unroll]] for (uint i = 0; i < GROUP; ++i) {
      uvec4 next = combine_quads(running, held.quads[first + i]);
      held.quads[first + i] = MODE_EXCLUSIVE != 0 ? running : next;
      running = next;
    }
  }
}

// Applies the lane's column of everything before the tile, and writes it.
void store_columns(uint tile, Columns held, uvec4 prefix) {
  if (!holds_run()) return;
  MemoryPlace place = MEMORY_PLACE(target, first_quad(tile) * 16);
  int left = quads_left(tile);
  [[unroll]] for (uint q = 0; q < ROWS; ++q) {
    if (quad_offset(q) < left) MEMORY_TARGET_QUAD(place, quad_offset(q)) = combine_quads(prefix, held.quads[q]);
  }
}
