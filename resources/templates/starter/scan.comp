#version 460
#define TILE (WORKGROUP_SIZE * ITEMS)  // The elements that one workgroup scans.
#include "scanbench.glsl"              // Element, combine, identity, load, store and the carries.

shared Element sums[WORKGROUP_SIZE];

void main() {
  uint id = gl_LocalInvocationIndex;
  uint tile = workgroup_tile();
  uint first = tile * TILE + id * ITEMS;

  // Each invocation reduces its own items. Past the end of the array, load gives the identity.
  Element items[ITEMS];
  Element sum = identity();
  for (uint i = 0; i < ITEMS; ++i) {
    items[i] = load(first + i);
    sum = combine(sum, items[i]);  // The earlier operand goes left: not every operator commutes.
  }
  sums[id] = sum;
  barrier();

  // One invocation turns the sums into prefixes while the others wait. Begin here to make it faster.
  if (id == 0) {
    Element running = carry_in();
    for (uint i = 0; i < WORKGROUP_SIZE; ++i) {
      Element next = combine(running, sums[i]);
      sums[i] = running;
      running = next;
    }
    store_total(tile, running);
  }
  barrier();

  // Each invocation scans its items from its prefix. In reduce mode, store does nothing.
  Element running = sums[id];
  for (uint i = 0; i < ITEMS; ++i) {
    Element next = combine(running, items[i]);
    store(first + i, MODE_EXCLUSIVE != 0 ? running : next);
    running = next;
  }
}
