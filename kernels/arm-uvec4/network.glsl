// Sklansky's network over one value for each invocation.
#include "primitives/basics.glsl"

// The caller's scratch, of WORKGROUP_SIZE elements.
Element scratch_get(uint slot);
void scratch_set(uint slot, Element value);

// Scans `sum` inclusively across the workgroup. Returns what precedes this invocation, starting from the carry.
Element sklansky_scan(inout Element sum, Element carry) {
  uint id = gl_LocalInvocationIndex;
  scratch_set(id, sum);

  // At each step, the upper half of every block takes the last value of the lower half.
  [[unroll]] for (uint half_block = 1; half_block < WORKGROUP_SIZE; half_block *= 2) {
    barrier();
    if ((id & half_block) != 0) {
      sum = combine(scratch_get((id & ~(half_block - 1)) - 1), sum);
      scratch_set(id, sum);
    }
  }
  barrier();

  if (id > 0) carry = combine(carry, scratch_get(id - 1));
  return carry;
}
