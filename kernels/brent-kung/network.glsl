// Brent and Kung's network over two values for each invocation.
#include "primitives/basics.glsl"

#if (WORKGROUP_SIZE & (WORKGROUP_SIZE - 1)) != 0
#error WORKGROUP_SIZE must be a power of two
#endif

// The caller's scratch, of NETWORK_SLOTS elements.
const uint NETWORK_SLOTS = 2 * WORKGROUP_SIZE;
Element scratch_get(uint slot);
void scratch_set(uint slot, Element value);

void join_slots(uint right, uint stride) {
  if (right < NETWORK_SLOTS) scratch_set(right, combine(scratch_get(right - stride), scratch_get(right)));
}

// Scans in the case's mode and returns the total. Item i is element i * WORKGROUP_SIZE + gl_LocalInvocationIndex.
Element brent_kung_scan(inout Element items[2]) {
  uint id = gl_LocalInvocationIndex;
  [[unroll]] for (uint i = 0; i < 2; ++i) scratch_set(i * WORKGROUP_SIZE + id, items[i]);

  // The reduction tree.
  [[unroll]] for (uint stride = 1; stride < NETWORK_SLOTS; stride *= 2) {
    barrier();
    join_slots((2 * id + 2) * stride - 1, stride);
  }

  // The inverse tree fills the gaps.
  [[unroll]] for (uint parts = 4; parts <= NETWORK_SLOTS && MODE_REDUCE == 0; parts *= 2) {
    barrier();
    uint stride = NETWORK_SLOTS / parts;
    join_slots((2 * id + 3) * stride - 1, stride);
  }
  barrier();

  [[unroll]] for (uint i = 0; i < 2; ++i) {
    uint slot = i * WORKGROUP_SIZE + id;
    items[i] = identity();
    if (slot >= MODE_EXCLUSIVE) items[i] = scratch_get(slot - MODE_EXCLUSIVE);
  }
  return scratch_get(NETWORK_SLOTS - 1);
}
