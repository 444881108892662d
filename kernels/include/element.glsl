// The case's element type and operator: Element, combine, identity, and an element as 32-bit words.
#ifndef SCANBENCH_ELEMENT_GLSL
#define SCANBENCH_ELEMENT_GLSL

#define ELEMENT_WORDS (ELEMENT_BYTES / 4)
#if ELEMENT_BYTES < 16
#define ELEMENT_ALIGNMENT ELEMENT_BYTES
#define VECTOR_ITEMS (16 / ELEMENT_BYTES)
#else
#define ELEMENT_ALIGNMENT 16
#define VECTOR_ITEMS 1
#endif

#define IS_COMMUTATIVE (SCANBENCH_COMMUTES != 0)

#if OP_OWN
#include "element/own.glsl"
#else
#include "element/built_in.glsl"
#endif

#endif
