// Sklansky's network alone, over one element for each invocation, for --scope workgroup.
#version 460
#define TILE WORKGROUP_SIZE
#include "repeats.glsl"
#include "network.glsl"

shared Element sums[WORKGROUP_SIZE];
Element scratch_get(uint slot) { return sums[slot]; }
void scratch_set(uint slot, Element value) { sums[slot] = value; }

void main() {
  uint index = workgroup_tile() * TILE + gl_LocalInvocationIndex;
  Element original = load(index);
  Element sum = original, result = original;
  FOR_EACH_REPEAT {
    sum = again(original, result);
    Element before = sklansky_scan(sum, identity());
    result = MODE_EXCLUSIVE != 0 ? before : sum;
    barrier();
  }
  store(index, result);
  if (gl_LocalInvocationIndex == WORKGROUP_SIZE - 1) store_total(workgroup_tile(), sum);
}
