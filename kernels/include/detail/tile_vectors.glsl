// The usual layout of a tile: each lane holds one Vector of each of its run's stripes.
struct Tile { Vector vectors[ROWS]; };

#define SPLIT_TILE(held) [[unroll]] for (uint v = 0; v < ROWS; ++v) held.vectors[v] = held.vectors[v]

Vector identity_vector() {
  Vector vector;
  [[unroll]] for (uint i = 0; i < VECTOR_ITEMS; ++i) vector.item[i] = identity();
  return vector;
}

Tile empty_tile() {
  Tile held;
  [[unroll]] for (uint v = 0; v < ROWS; ++v) held.vectors[v] = identity_vector();
  return held;
}

Element reduce_tile(inout Tile held) { return reduce_runs(held.vectors); }

void scan_tile(inout Tile held) { scan_runs(held.vectors); }

#if SCANBENCH_ADAPTED
#include "stripe_moves.glsl"
#else
// Unchecked: the caller knows that the lane's vector of stripe v lies inside the array.
Vector read_vector(MemoryPlace place, uint v, bool atomically) {
  uvec4 quads[QUADS_PER_VECTOR];
  [[unroll]] for (uint q = 0; q < QUADS_PER_VECTOR; ++q) {
    quads[q] = read_quad(place, v * SUBGROUP_SIZE * QUADS_PER_VECTOR + q, atomically);
  }
  return vector_from_quads(quads);
}

void write_vector(MemoryPlace place, uint v, Vector vector, bool atomically) {
  [[unroll]] for (uint q = 0; q < QUADS_PER_VECTOR; ++q) {
    write_quad(place, v * SUBGROUP_SIZE * QUADS_PER_VECTOR + q, quad_of_vector(vector, q), atomically);
  }
}

// Only the last tile can be cut short. No later tile reads it, so it needs no atomics.
bool is_whole(uint tile) { return tile * TILE + TILE <= pass.count; }

// At most one vector of an array is cut by its end. Handling it apart keeps every other access a single instruction.
uint cut_vector() { return pass.count - pass.count % VECTOR_ITEMS; }

Tile load_tile(uint tile, bool atomically) {
  Tile held;
  if (holds_run()) {
    uint first = run_start(tile) + lane() * VECTOR_ITEMS;
    MemoryPlace place = MEMORY_PLACE(source, first * ELEMENT_BYTES);
    if (is_whole(tile)) {
      [[unroll]] for (uint v = 0; v < ROWS; ++v) held.vectors[v] = read_vector(place, v, atomically);
    } else {
      int to_cut = int(cut_vector() - first);
      [[unroll]] for (int v = 0; v < ROWS; ++v) {
        held.vectors[v] = identity_vector();
        if (v * STRIPE_ITEMS < to_cut) held.vectors[v] = read_vector(place, v, false);
      }
      [[unroll]] for (uint i = 1; i < VECTOR_ITEMS; ++i) {
        Element item = load(cut_vector() + i - 1);
        [[unroll]] for (int v = 0; v < ROWS; ++v) {
          held.vectors[v].item[i - 1] = choose(v * STRIPE_ITEMS == to_cut, item, held.vectors[v].item[i - 1]);
        }
      }
    }
  }
  return held;
}

void write_tile(uint tile, Tile held, Element before_tile, bool atomically) {
#if !MODE_REDUCE
  if (holds_run()) {
    Element prefix = prefix_of_run(before_tile);
    uint first = run_start(tile) + lane() * VECTOR_ITEMS;
    MemoryPlace place = MEMORY_PLACE(target, first * ELEMENT_BYTES);
    if (is_whole(tile)) {
      [[unroll]] for (uint v = 0; v < ROWS; ++v) write_vector(place, v, prepend(prefix, held.vectors[v]), atomically);
    } else {
      int to_cut = int(cut_vector() - first);
      Vector cut = held.vectors[0];
      [[unroll]] for (int v = 0; v < ROWS; ++v) {
        if (v * STRIPE_ITEMS < to_cut) write_vector(place, v, prepend(prefix, held.vectors[v]), false);
        [[unroll]] for (uint i = 0; i < VECTOR_ITEMS; ++i) {
          cut.item[i] = choose(v * STRIPE_ITEMS == to_cut, held.vectors[v].item[i], cut.item[i]);
        }
      }
      if (uint(to_cut) < RUN_ITEMS && uint(to_cut) % STRIPE_ITEMS == 0) {
        [[unroll]] for (uint i = 1; i < VECTOR_ITEMS; ++i) store(cut_vector() + i - 1, combine(prefix, cut.item[i - 1]));
      }
    }
  }
#endif
}

void store_tile(uint tile, Tile held, Element before_tile, bool atomically) {
  if (SCANBENCH_IN_PLACE != 0 && atomically) write_tile(tile, held, before_tile, true);
  else write_tile(tile, held, before_tile, false);
}
#endif
