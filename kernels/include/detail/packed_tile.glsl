// Reads and writes all the quads that an invocation holds of a tile. They are numbered in the order of memory.
#include "packed.glsl"

#define HELD_QUADS (ROWS * PACKED_QUADS)
struct Packed { PackedVector vectors[ROWS]; };
#define QUAD_OF(held, q) held.vectors[(q) / PACKED_QUADS].quads[(q) % PACKED_QUADS]

// The layout says where quad q lies in its run: the part that depends on the lane, and the constant part.
uint lane_offset(uint q);
uint quad_offset(uint q);

int first_quad(uint tile, uint q) { return run_vector(tile) * PACKED_QUADS + int(lane_offset(q)); }

Packed no_quads() {
  Packed held;
  [[unroll]] for (uint q = 0; q < HELD_QUADS; ++q) QUAD_OF(held, q) = uvec4(0);
  return held;
}

Packed read_quads(uint tile, bool atomically) {
  Packed held;
  [[unroll]] for (uint q = 0; q < HELD_QUADS; ++q) QUAD_OF(held, q) = read_packed(first_quad(tile, q), quad_offset(q), atomically);
  return held;
}

// Puts the identity where the array has no element. It waits for the loads.
void pad_quads(uint tile, inout Packed held) {
  if (!is_whole(tile)) {
    [[unroll]] for (uint q = 0; q < HELD_QUADS; ++q) {
      uint in_run = lane_offset(q) + quad_offset(q);
      int vector = run_vector(tile) + int(in_run / PACKED_QUADS);
      QUAD_OF(held, q) = padded(QUAD_OF(held, q), in_run % PACKED_QUADS, filled_slots(vector));
    }
  }
}

void write_all_quads(uint tile, Packed held, bool atomically) {
  [[unroll]] for (uint q = 0; q < HELD_QUADS; ++q) write_packed(first_quad(tile, q), quad_offset(q), QUAD_OF(held, q), atomically);
  if (VECTOR_ITEMS > 1 && !is_whole(tile)) {
    uvec4 cut = QUAD_OF(held, 0);
    uint filled = 0;
    [[unroll]] for (uint q = 0; q < HELD_QUADS; ++q) {
      bool is_cut = int(quad_offset(q)) == int(whole_vectors()) - first_quad(tile, q);
      cut = mix(cut, QUAD_OF(held, q), bvec4(is_cut));
      filled = is_cut ? STORED_COUNT % VECTOR_ITEMS : filled;
    }
    write_cut_vector(cut, filled, atomically);
  }
}

// The places are worked out again, or they would keep registers since the loads.
void write_quads(uint tile, Packed held, bool atomically) {
  if (SCANBENCH_IN_PLACE != 0 && atomically) write_all_quads(tile + unknown_zero(), held, true);
  else write_all_quads(tile + unknown_zero(), held, false);
}
