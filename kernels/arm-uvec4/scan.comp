// The scan of the ComputeParticles sample in Arm's OpenGL ES SDK. Each invocation scans four 16-byte vectors in
// registers, and Sklansky's network joins the invocations in shared memory. No subgroup operations. Traffic: 4n.
#version 460
#define TILE (WORKGROUP_SIZE * 4 * VECTOR_ITEMS)
#include "vector.glsl"
#include "network.glsl"

shared Element sums[WORKGROUP_SIZE];
Element scratch_get(uint slot) { return sums[slot]; }
void scratch_set(uint slot, Element value) { sums[slot] = value; }

void main() {
  uint id = gl_LocalInvocationIndex;
  uint tile = workgroup_tile();
  uint first = tile * TILE + id * 4 * VECTOR_ITEMS;

  // Scan in registers.
  Vector vectors[4];
  Element sum = identity();
  [[unroll]] for (uint v = 0; v < 4; ++v) vectors[v] = load_vector(first + v * VECTOR_ITEMS);
  [[unroll]] for (uint v = 0; v < 4; ++v) vectors[v] = scan_vector(sum, vectors[v]);

  // Join the invocations.
  Element carry = carry_in();
  Element prefix = sklansky_scan(sum, carry);
  [[unroll]] for (uint v = 0; v < 4; ++v) store_vector(first + v * VECTOR_ITEMS, prepend(prefix, vectors[v]));
  if (id == WORKGROUP_SIZE - 1) store_total(tile, combine(carry, sum));
}
