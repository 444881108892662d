// 16-byte loads and stores. A Vector in memory starts at a multiple of VECTOR_ITEMS.
#ifndef SCANBENCH_VECTOR_GLSL
#define SCANBENCH_VECTOR_GLSL

#include "scanbench.glsl"
#include "primitives/vectors.glsl"

// The loads and stores of vectors take an element's index, and handle the end of the array as those of elements do.
#if SCANBENCH_ADAPTED
// Each element goes through the adapter on its own. Only tile.glsl has wide accesses there.
Vector load_vector(uint index) {
  Vector vector;
  [[unroll]] for (uint i = 0; i < VECTOR_ITEMS; ++i) vector.item[i] = load(index + i);
  return vector;
}

Vector load_partial_vector(uint index) {
  Vector vector;
  [[unroll]] for (uint i = 0; i < VECTOR_ITEMS; ++i) vector.item[i] = load_partial(index + i);
  return vector;
}

void store_vector(uint index, Vector vector) {
  [[unroll]] for (uint i = 0; i < VECTOR_ITEMS; ++i) store(index + i, vector.item[i]);
}
#else
// A quad is four words, the most that one instruction moves.
#define QUADS_PER_VECTOR (VECTOR_ITEMS * ELEMENT_BYTES / 16)

Vector vector_from_quads(uvec4 quads[QUADS_PER_VECTOR]) {
  Vector vector;
  [[unroll]] for (uint i = 0; i < VECTOR_ITEMS; ++i) {
    uint words[ELEMENT_WORDS];
    [[unroll]] for (uint w = 0; w < ELEMENT_WORDS; ++w) words[w] = quads[w / 4][(i * ELEMENT_WORDS + w) % 4];
    vector.item[i] = from_words(words);
  }
  return vector;
}

uvec4 quad_of_vector(Vector vector, uint q) {
  uvec4 quad;
  [[unroll]] for (uint w = 0; w < 4; ++w) {
    quad[w] = word_of(vector.item[w / ELEMENT_WORDS], (4 * q + w) % ELEMENT_WORDS);
  }
  return quad;
}

Vector load_vector(uint index) {
  Vector vector;
  if (index + VECTOR_ITEMS <= pass.count) {
    uvec4 quads[QUADS_PER_VECTOR];
    [[unroll]] for (uint q = 0; q < QUADS_PER_VECTOR; ++q) {
      quads[q] = MEMORY_SOURCE_QUAD(MEMORY_START(source), index / VECTOR_ITEMS * QUADS_PER_VECTOR + q);
    }
    vector = vector_from_quads(quads);
  } else {
    [[unroll]] for (uint i = 0; i < VECTOR_ITEMS; ++i) vector.item[i] = load(index + i);
  }
  return vector;
}

Vector load_partial_vector(uint index) {
  Vector vector;
  if (MODE_REDUCE == 0 && index + VECTOR_ITEMS <= pass.count) {
    uvec4 quads[QUADS_PER_VECTOR];
    [[unroll]] for (uint q = 0; q < QUADS_PER_VECTOR; ++q) {
      quads[q] = MEMORY_PARTIAL_QUAD(MEMORY_START(partial), index / VECTOR_ITEMS * QUADS_PER_VECTOR + q);
    }
    vector = vector_from_quads(quads);
  } else {
    [[unroll]] for (uint i = 0; i < VECTOR_ITEMS; ++i) vector.item[i] = load_partial(index + i);
  }
  return vector;
}

void store_vector(uint index, Vector vector) {
  if (MODE_REDUCE == 0 && index + VECTOR_ITEMS <= pass.count) {
    [[unroll]] for (uint q = 0; q < QUADS_PER_VECTOR; ++q) {
      MEMORY_TARGET_QUAD(MEMORY_START(target), index / VECTOR_ITEMS * QUADS_PER_VECTOR + q) = quad_of_vector(vector, q);
    }
  } else {
    [[unroll]] for (uint i = 0; i < VECTOR_ITEMS; ++i) store(index + i, vector.item[i]);
  }
}
#endif

#endif
