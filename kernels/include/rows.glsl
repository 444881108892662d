// Loads a tile into registers, scans it there and stores it. Every access is 16 bytes wide and coalesced. Defines TILE
// from ROWS and WORKGROUP_SIZE. If SCANBENCH_BLOCK_LANES is not 0, blocks.glsl holds the plain scan's tile instead.
#ifndef SCANBENCH_ROWS_GLSL
#define SCANBENCH_ROWS_GLSL

#include "primitives/runs.glsl"

#define TILE (RUNS * RUN_ITEMS)

#include "vector.glsl"

shared Element runs[RUNS];
Element runs_scratch_get(uint run) { return runs[run]; }
void runs_scratch_set(uint run, Element value) { runs[run] = value; }

uint run_start(uint tile) { return tile * TILE + my_run() * RUN_ITEMS; }

#if SCANBENCH_LAYERED
#include "family/tile.glsl"
#elif SCANBENCH_BLOCK_LANES
#include "blocks.glsl"
#else
Vector rows[ROWS];

// A subgroup that holds no rows calls this after its own work, which may then use their registers.
void forget_rows() {
  [[unroll]] for (uint r = 0; r < ROWS; ++r) {
    [[unroll]] for (uint i = 0; i < VECTOR_ITEMS; ++i) rows[r].item[i] = identity();
  }
}

bool is_whole(uint tile) { return tile * TILE + TILE <= pass.count; }

// At most one vector of an array is cut by its end. Handling it apart keeps every row's access a single instruction.
uint cut_vector() { return pass.count - pass.count % VECTOR_ITEMS; }

void load_rows(uint tile) {
  uint first = run_start(tile) + lane() * VECTOR_ITEMS;
  MemoryPlace place = MEMORY_PLACE(source, first * ELEMENT_BYTES);
  if (is_whole(tile)) {
    [[unroll]] for (uint r = 0; r < ROWS; ++r) rows[r] = read_vector(place, r * SUBGROUP_SIZE);
  } else {
    int to_cut = int(cut_vector() - first);
    [[unroll]] for (int r = 0; r < ROWS; ++r) {
      [[unroll]] for (uint i = 0; i < VECTOR_ITEMS; ++i) rows[r].item[i] = identity();
      if (r * ROW_ITEMS < to_cut) rows[r] = read_vector(place, r * SUBGROUP_SIZE);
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
  MemoryPlace place = MEMORY_PLACE(target, first * ELEMENT_BYTES);
  if (is_whole(tile)) {
    [[unroll]] for (uint r = 0; r < ROWS; ++r) write_vector(place, r * SUBGROUP_SIZE, prepend(prefix, rows[r]));
  } else {
    int to_cut = int(cut_vector() - first);
    Vector cut = rows[0];
    [[unroll]] for (int r = 0; r < ROWS; ++r) {
      if (r * ROW_ITEMS < to_cut) write_vector(place, r * SUBGROUP_SIZE, prepend(prefix, rows[r]));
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

// Loads the tile and gives its total to subgroup 0. It contains a barrier.
Element reduce_tile(uint tile) {
  if (holds_rows()) load_rows(tile);
  return reduce_runs(rows);
}

// A barrier must follow.
void scan_tile() { scan_runs(rows); }

// Applies everything before the tile, and writes it.
void store_tile(uint tile, Element prefix) {
  if (holds_rows()) store_rows(tile, prefix_of_run(prefix));
}
#endif

#endif
