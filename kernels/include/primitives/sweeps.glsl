// Blelloch's two sweeps over TREE_SLOTS elements. TREE_PADDING adds one slot in 32 against bank conflicts (Harris,
// Sengupta and Owens). Invocations stride over the nodes that are active at each depth.
#ifndef SCANBENCH_SWEEPS_GLSL
#define SCANBENCH_SWEEPS_GLSL

#include "basics.glsl"

#if (TREE_SLOTS & (TREE_SLOTS - 1)) != 0 || TREE_SLOTS % WORKGROUP_SIZE != 0
#error the tree must be a power of two and no smaller than the workgroup
#endif

#define TREE_SHARE (TREE_SLOTS / WORKGROUP_SIZE)
#define TREE_PADDED(i) ((i) + TREE_PADDING * ((i) / 32))

#if TREE_SHARE <= 2
#define FOR_MY_NODES(nodes) uint node = gl_LocalInvocationIndex; if (node < nodes)
#else
#define FOR_MY_NODES(nodes) for (uint node = gl_LocalInvocationIndex; node < nodes; node += WORKGROUP_SIZE)
#endif

// The caller's scratch, of TREE_PADDED(TREE_SLOTS) elements.
Element tree_scratch_get(uint slot);
void tree_scratch_set(uint slot, Element value);

Element tree_node(uint i) { return tree_scratch_get(TREE_PADDED(i)); }
void set_tree_node(uint i, Element value) { tree_scratch_set(TREE_PADDED(i), value); }

void sweep_up() {
  [[unroll]] for (uint stride = 1; stride < TREE_SLOTS; stride *= 2) {
    barrier();
    FOR_MY_NODES(TREE_SLOTS / 2 / stride) {
      uint right = (2 * node + 2) * stride - 1;
      set_tree_node(right, combine(tree_node(right - stride), tree_node(right)));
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
      Element left_total = tree_node(right - stride);
      Element prefix = tree_node(right);
      set_tree_node(right - stride, prefix);
      set_tree_node(right, combine(prefix, left_total));
    }
  }
  barrier();
}

// Scans in the case's mode. Item i is element i * WORKGROUP_SIZE + gl_LocalInvocationIndex. Only invocation 0 holds the
// carry, which ends past the last element.
void sweep_tree(inout Element items[TREE_SHARE], inout Element carry) {
  [[unroll]] for (uint i = 0; i < TREE_SHARE; ++i) {
    set_tree_node(i * WORKGROUP_SIZE + gl_LocalInvocationIndex, items[i]);
  }
  sweep_up();

  // The root is the total. What replaces it flows down into every prefix.
  if (gl_LocalInvocationIndex == 0) {
    Element total = tree_node(TREE_SLOTS - 1);
    set_tree_node(TREE_SLOTS - 1, carry);
    carry = combine(carry, total);
  }

  if (MODE_REDUCE == 0) {
    sweep_down();
    [[unroll]] for (uint i = 0; i < TREE_SHARE; ++i) {
      Element before = tree_node(i * WORKGROUP_SIZE + gl_LocalInvocationIndex);
      items[i] = MODE_EXCLUSIVE != 0 ? before : combine(before, items[i]);
    }
  }
}

#endif
