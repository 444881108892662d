// 16-byte loads and stores. A Vector is VECTOR_ITEMS neighbouring elements, and starts at a multiple of that.
#ifndef SCANBENCH_VECTOR_GLSL
#define SCANBENCH_VECTOR_GLSL

#include "scanbench.glsl"

struct Vector { Element item[VECTOR_ITEMS]; };

layout(buffer_reference, std430, buffer_reference_align = 16) buffer Quads { uvec4 at[]; };

// Unchecked: the caller knows that vector number `position` after `address` lies inside the array.
Vector read_vector(uvec2 address, uint position) {
  Vector vector;
#if ELEMENT_BYTES >= 16
  vector.item[0] = Elements(address).at[position];
#else
  uvec4 quad = Quads(address).at[position];
  [[unroll]] for (uint i = 0; i < VECTOR_ITEMS; ++i) {
    uint words[ELEMENT_WORDS];
    [[unroll]] for (uint w = 0; w < ELEMENT_WORDS; ++w) words[w] = quad[i * ELEMENT_WORDS + w];
    vector.item[i] = from_words(words);
  }
#endif
  return vector;
}

void write_vector(uvec2 address, uint position, Vector vector) {
#if ELEMENT_BYTES >= 16
  Elements(address).at[position] = vector.item[0];
#else
  uvec4 quad;
  [[unroll]] for (uint w = 0; w < 4; ++w) quad[w] = word_of(vector.item[w / ELEMENT_WORDS], w % ELEMENT_WORDS);
  Quads(address).at[position] = quad;
#endif
}

// The checked forms take an element's index and handle the tail, as load, load_partial and store do.
Vector load_vector(uint index) {
  Vector vector;
  if (index + VECTOR_ITEMS <= pass.count) {
    vector = read_vector(pass.source, index / VECTOR_ITEMS);
  } else {
    [[unroll]] for (uint i = 0; i < VECTOR_ITEMS; ++i) vector.item[i] = load(index + i);
  }
  return vector;
}

Vector load_partial_vector(uint index) {
  Vector vector;
  if (MODE_REDUCE == 0 && index + VECTOR_ITEMS <= pass.count) {
    vector = read_vector(pass.partial, index / VECTOR_ITEMS);
  } else {
    [[unroll]] for (uint i = 0; i < VECTOR_ITEMS; ++i) vector.item[i] = load_partial(index + i);
  }
  return vector;
}

void store_vector(uint index, Vector vector) {
  if (MODE_REDUCE == 0 && index + VECTOR_ITEMS <= pass.count) {
    write_vector(pass.target, index / VECTOR_ITEMS, vector);
  } else {
    [[unroll]] for (uint i = 0; i < VECTOR_ITEMS; ++i) store(index + i, vector.item[i]);
  }
}

Element reduce_vector(Vector vector) {
  Element total = vector.item[0];
  [[unroll]] for (uint i = 1; i < VECTOR_ITEMS; ++i) total = combine(total, vector.item[i]);
  return total;
}

// Scans in the case's mode, starting from `running`, which ends past the last item.
Vector scan_vector(inout Element running, Vector vector) {
  [[unroll]] for (uint i = 0; i < VECTOR_ITEMS; ++i) {
    Element before = running;
    running = combine(running, vector.item[i]);
    vector.item[i] = MODE_EXCLUSIVE != 0 ? before : running;
  }
  return vector;
}

Vector prepend(Element prefix, Vector vector) {
  [[unroll]] for (uint i = 0; i < VECTOR_ITEMS; ++i) vector.item[i] = combine(prefix, vector.item[i]);
  return vector;
}

#endif
