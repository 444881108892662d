// Loads, scans and stores a tile of u32x16, whose 16 components never mix. Four lanes share a block of ROWS neighbouring
// elements, and each holds the same quarter of all of them. So no register holds a whole Element, which leaves them for data.
//
//   Quarters held = load_quarters(tile, atomically);
//   reduce_quarters(held);                    It ends in a barrier.
//   scan_component(w, before);                One invocation for each component w. A barrier must follow.
//   store_quarters(tile, held, atomically);
#if !TYPE_U32X16 || OP_OWN || SCANBENCH_ROW_TOTALS || BLOCK_LANES
#error COLUMNS is for scans of u32x16 with a built-in operator and excludes BLOCK_LANES
#elif SUBGROUP_SIZE < 4
#error COLUMNS needs subgroups of 4 lanes or more
#endif

#include "primitives/roles.glsl"

#define BLOCK_ITEMS ROWS
#define RUN_ITEMS (ROWS * SUBGROUP_SIZE / 4)
#define TILE (RUNS * RUN_ITEMS)

uint run_start(uint tile) { return tile * TILE + my_run() * RUN_ITEMS; }
uint block_in_run() { return lane() / 4 * ROWS; }
uint quarter() { return lane() % 4; }

#include "scanbench.glsl"
#include "detail/plain.glsl"
#include "detail/quads.glsl"
#include "detail/stored.glsl"
#include "detail/packed.glsl"
#include "detail/block_heads.glsl"

// A quarter of the total of a range, since its last head.
struct QuarterTotal {
  uvec4 value;
  bool has_head;
};

struct Quarters {
  uvec4 quads[ROWS];  // In the order of the scan.
  Heads heads;
  QuarterTotal before;  // What precedes the block in its run.
};

// Each subgroup writes its own. scan_component replaces the totals with what precedes each run.
shared uint run_totals[RUNS][16];
shared bool run_has_head[RUNS];

uvec4 combine_quads(uvec4 left, uvec4 right) { return APPLY(left, right); }

QuarterTotal combine(QuarterTotal left, QuarterTotal right) {
  uvec4 value = combine_quads(mix(left.value, NEUTRAL, bvec4(right.has_head)), right.value);
  return QuarterTotal(value, any(bvec2(left.has_head, right.has_head)));
}

QuarterTotal quarter_from_below(QuarterTotal total, uint distance) {
  [[unroll]] for (uint w = 0; w < 4; ++w) total.value[w] = word_from_below(total.value[w], distance);
  bool has_head = SCANBENCH_SEGMENTED != 0 && word_from_below(uint(total.has_head), distance) != 0;
  return QuarterTotal(mix(NEUTRAL, total.value, bvec4(lane() >= distance)), mix(false, has_head, lane() >= distance));
}

uvec4 start_of_segment() {
  Plain start = segment_start();
  return mix(mix(start.a, start.b, bvec4(quarter() == 1)), mix(start.c, start.d, bvec4(quarter() == 3)), bvec4(quarter() > 1));
}

int first_quad(uint tile) { return 4 * (run_vector(tile) + int(memory_lane() / 4 * ROWS)) + int(quarter()); }

Quarters empty_quarters() {
  Quarters held;
  [[unroll]] for (uint i = 0; i < ROWS; ++i) held.quads[i] = NEUTRAL;
  return held;
}

Quarters load_quarters(uint tile, bool atomically) {
  Quarters held;
  if (holds_run()) {
    [[unroll]] for (uint i = 0; i < ROWS; ++i) held.quads[i] = read_packed(first_quad(tile), 4 * mirrored(i, ROWS), atomically);
  }
  mark_tile(tile);
  if (holds_run()) {
    held.heads = find_heads(tile);
    if (!is_whole(tile)) {
      [[unroll]] for (uint i = 0; i < ROWS; ++i) {
        held.quads[i] = mix(NEUTRAL, held.quads[i], bvec4(is_read(first_quad(tile), 4 * mirrored(i, ROWS))));
      }
    }
  }
  return held;
}

void reduce_quarters(inout Quarters held) {
  if (holds_run()) {
    int head = last_head(held.heads);
    QuarterTotal total = QuarterTotal(mix(NEUTRAL, start_of_segment(), bvec4(head >= 0)), head >= 0);
    [[unroll]] for (int i = 0; i < ROWS; ++i) total.value = mix(total.value, combine_quads(total.value, held.quads[i]), bvec4(i >= head));
    [[unroll]] for (uint step = 2; step < LOG2(SUBGROUP_SIZE); ++step) total = combine(quarter_from_below(total, 1u << step), total);
    held.before = SUBGROUP_SIZE > 4 ? quarter_from_below(total, 4) : QuarterTotal(NEUTRAL, false);
    if (lane() >= SUBGROUP_SIZE - 4) {
      [[unroll]] for (uint w = 0; w < 4; ++w) run_totals[my_run()][4 * quarter() + w] = total.value[w];
      if (quarter() == 0) run_has_head[my_run()] = total.has_head;
    }
  }
  barrier();
}

bool tile_has_head() {
  bool has_head = false;
  if (SCANBENCH_SEGMENTED != 0) [[unroll]] for (uint run = 0; run < RUNS; ++run) has_head = mix(has_head, true, run_has_head[run]);
  return has_head;
}

uint after_run(uint run, uint w, uint before) {
  if (SCANBENCH_SEGMENTED != 0) before = mix(before, NEUTRAL.x, run_has_head[run]);
  return APPLY(before, run_totals[run][w]);
}

// Component w of the total through the tile's end, given that of everything before the tile.
uint reduce_component(uint w, uint before) {
  [[unroll]] for (uint run = 0; run < RUNS; ++run) before = after_run(run, w, before);
  return before;
}

// Once for each reduce_quarters, and after any reduce_component.
void scan_component(uint w, uint before) {
  [[unroll]] for (uint run = 0; run < RUNS; ++run) {
    uint after = after_run(run, w, before);
    run_totals[run][w] = before;
    before = after;
  }
}

void write_quarters(uint tile, Quarters held, bool atomically) {
  [[unroll]] for (uint i = 0; i < ROWS; ++i) write_packed(first_quad(tile), 4 * mirrored(i, ROWS), held.quads[i], atomically);
}

void store_run(uint tile, Quarters held, bool atomically) {
  uvec4 after, start = start_of_segment();
  [[unroll]] for (uint w = 0; w < 4; ++w) after[w] = run_totals[my_run()][4 * quarter() + w];
  after = combine(QuarterTotal(after, false), held.before).value;
  [[unroll]] for (uint i = 0; i < ROWS; ++i) {
    uvec4 before = mix(after, start, bvec4(is_head(held.heads, i)));
    after = combine_quads(before, held.quads[i]);
    held.quads[i] = MODE_EXCLUSIVE != 0 ? before : after;
  }
  if (SCANBENCH_IN_PLACE != 0 && atomically) write_quarters(tile + unknown_zero(), held, true);
  else write_quarters(tile + unknown_zero(), held, false);
}

void store_quarters(uint tile, Quarters held, bool atomically) {
  if (holds_run()) store_run(tile, held, atomically);
  leave_hints(tile);
}
