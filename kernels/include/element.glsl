// The case's element type and operator: Element, identity, combine, choose, word_of and from_words.
#ifndef SCANBENCH_ELEMENT_GLSL
#define SCANBENCH_ELEMENT_GLSL

#extension GL_EXT_control_flow_attributes : require

// scanbench writes this file for each case. docs/contract.md shows an example.
#include "detail/prelude.glsl"

#if OP_LOGADDEXP
#include "detail/logaddexp.glsl"
#endif

#endif
