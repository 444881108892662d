// Blelloch's two sweeps over TREE_SLOTS elements of shared memory. TREE_PADDING adds one slot in 32 against bank
// conflicts (Harris, Sengupta and Owens). Invocations stride over the nodes that are active at each depth.
#ifndef SCANBENCH_TREE_GLSL
#define SCANBENCH_TREE_GLSL

#include "scanbench.glsl"

#if (TREE_SLOTS & (TREE_SLOTS - 1)) != 0 || TREE_SLOTS % WORKGROUP_SIZE != 0
#error the tree must be a power of two and no smaller than the workgroup
#endif

#define TREE_SHARE (TREE_SLOTS / WORKGROUP_SIZE)
#define TREE(i) tree[(i) + TREE_PADDING * ((i) / 32)]

#if TREE_SHARE <= 2
#define FOR_MY_NODES(nodes) uint node = gl_LocalInvocationIndex; if (node < nodes)
#else
#define FOR_MY_NODES(nodes) for (uint node = gl_LocalInvocationIndex; node < nodes; node += WORKGROUP_SIZE)
#endif

shared Element tree[TREE_SLOTS + TREE_PADDING * (TREE_SLOTS / 32)];

void sweep_up() {
  [[unroll]] for (uint stride = 1; stride < TREE_SLOTS; stride *= 2) {
    barrier();
    FOR_MY_NODES(TREE_SLOTS / 2 / stride) {
      uint right = (2 * node + 2) * stride - 1;
      TREE(right) = combine(TREE(right - stride), TREE(right));
    }
  }
  barrier();
}

void sweep_down() {
  [[unroll]] for (uint nodes = 1; nodes < TREE_SLOTS; nodes *= 2) {
    uint stride = TREE_SLOTS / 2 / nodes;
    barrier();
    FOR_MY_NODES(nodes) {
      uint right = (2 * node + 2) * stride - 1;
      Element left_total = TREE(right - stride);
      Element prefix = TREE(right);
      TREE(right - stride) = prefix;
      TREE(right) = combine(prefix, left_total);
    }
  }
  barrier();
}

// Scans TREE_SLOTS elements from index `first`. Only invocation 0 holds the carry, which ends past the last element.
void scan_tree(uint first, inout Element carry) {
  Element items[TREE_SHARE];
  [[unroll]] for (uint i = 0; i < TREE_SHARE; ++i) {
    uint slot = i * WORKGROUP_SIZE + gl_LocalInvocationIndex;
    items[i] = load(first + slot);
    TREE(slot) = items[i];
  }
  sweep_up();

  // The root is the total. What replaces it flows down into every prefix.
  if (gl_LocalInvocationIndex == 0) {
    Element total = TREE(TREE_SLOTS - 1);
    TREE(TREE_SLOTS - 1) = carry;
    carry = combine(carry, total);
  }
  if (MODE_REDUCE != 0) return;

  sweep_down();
  [[unroll]] for (uint i = 0; i < TREE_SHARE; ++i) {
    uint slot = i * WORKGROUP_SIZE + gl_LocalInvocationIndex;
    store(first + slot, MODE_EXCLUSIVE != 0 ? TREE(slot) : combine(TREE(slot), items[i]));
  }
}

#endif
