// The scan of the ComputeParticles sample in Arm's OpenGL ES SDK. Each invocation scans four 16-byte vectors in
// registers, and Sklansky's network joins the invocations in shared memory. No subgroup operations. Traffic: 4n.
#version 460
#define TILE (WORKGROUP_SIZE * 4 * VECTOR_ITEMS)
#include "vector.glsl"

shared Element sums[WORKGROUP_SIZE];

void main() {
  uint id = gl_LocalInvocationIndex;
  uint tile = workgroup_tile();
  uint first = tile * TILE + id * 4 * VECTOR_ITEMS;

  // Scan in registers.
  Vector vectors[4];
  Element sum = identity();
  [[unroll]] for (uint v = 0; v < 4; ++v) vectors[v] = load_vector(first + v * VECTOR_ITEMS);
  [[unroll]] for (uint v = 0; v < 4; ++v) vectors[v] = scan_vector(sum, vectors[v]);
  sums[id] = sum;

  // At each step, the upper half of every block takes the last value of the lower half.
  [[unroll]] for (uint half_block = 1; half_block < WORKGROUP_SIZE; half_block *= 2) {
    barrier();
    if ((id & half_block) != 0) {
      sum = combine(sums[(id & ~(half_block - 1)) - 1], sum);
      sums[id] = sum;
    }
  }
  barrier();

  Element carry = carry_in();
  Element prefix = carry;
  if (id > 0) prefix = combine(carry, sums[id - 1]);
  [[unroll]] for (uint v = 0; v < 4; ++v) store_vector(first + v * VECTOR_ITEMS, prepend(prefix, vectors[v]));
  if (id == WORKGROUP_SIZE - 1) store_total(tile, combine(carry, sum));
}
