// Loads TREE_SLOTS elements, scans them with Blelloch's sweeps in shared memory, and stores them. Needs TREE_PADDING.
#ifndef SCANBENCH_TREE_GLSL
#define SCANBENCH_TREE_GLSL

#include "scanbench.glsl"
#include "primitives/sweeps.glsl"

shared Element tree[TREE_PADDED(TREE_SLOTS)];
Element tree_scratch_get(uint slot) { return tree[slot]; }
void tree_scratch_set(uint slot, Element value) { tree[slot] = value; }

// From index `first`. Only invocation 0 holds the carry, which ends past the last element.
void scan_tree(uint first, inout Element carry) {
  Element items[TREE_SHARE];
  first += gl_LocalInvocationIndex;
  [[unroll]] for (uint i = 0; i < TREE_SHARE; ++i) items[i] = load(first + i * WORKGROUP_SIZE);
  sweep_tree(items, carry);
  [[unroll]] for (uint i = 0; i < TREE_SHARE; ++i) store(first + i * WORKGROUP_SIZE, items[i]);
}

#endif
