// Scans within one invocation. A Vector is VECTOR_ITEMS neighbouring elements: 16 bytes, or one wider element.
#ifndef SCANBENCH_VECTORS_GLSL
#define SCANBENCH_VECTORS_GLSL

#include "basics.glsl"

struct Vector { Element item[VECTOR_ITEMS]; };

Element reduce_vector(Vector vector) {
  Element total = vector.item[0];
  [[unroll]] for (uint i = 1; i < VECTOR_ITEMS; ++i) total = combine(total, vector.item[i]);
  return total;
}

// Scans in the case's mode, starting from `running`, which ends past the last item.
Vector scan_vector(inout Element running, Vector vector) {
  [[unroll]] for (uint i = 0; i < VECTOR_ITEMS; ++i) {
    Element next = combine(running, vector.item[i]);
    vector.item[i] = MODE_EXCLUSIVE != 0 ? running : next;
    running = next;
  }
  return vector;
}

Vector prepend(Element prefix, Vector vector) {
  [[unroll]] for (uint i = 0; i < VECTOR_ITEMS; ++i) vector.item[i] = combine(prefix, vector.item[i]);
  return vector;
}

#endif
