// The element of the tool's own types and operators.
#if SCANBENCH_LANE_BYTES == 8 && !IS_FLOAT
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#endif

// Without the SignedZeroInfNanPreserve mode a driver may assume that no infinity occurs.
#if IS_FLOAT && CAN_PRESERVE_INFINITY
#extension GL_EXT_spirv_intrinsics : require
#if SCANBENCH_LANE_BYTES == 4
spirv_execution_mode(capabilities = [4466], 4461, 32);
#else
spirv_execution_mode(capabilities = [4466], 4461, 64);
#endif
#endif

// One lane of an element: its type, vectors of it, lane i of an array of words, and word i of a lane.
#if SCANBENCH_LANE_BYTES == 4 && IS_FLOAT
#define SCANBENCH_LANE float
#define SCANBENCH_LANE2 vec2
#define SCANBENCH_LANE4 vec4
#define SCANBENCH_LANE_IN(w, i) uintBitsToFloat(w[i])
#define SCANBENCH_WORD_IN(lane, i) floatBitsToUint(lane)
#define HIGHEST Operand(uintBitsToFloat(0x7F800000u))
#elif SCANBENCH_LANE_BYTES == 4 && SCANBENCH_IS_SIGNED
#define SCANBENCH_LANE int
#define SCANBENCH_LANE2 ivec2
#define SCANBENCH_LANE4 ivec4
#define SCANBENCH_LANE_IN(w, i) int(w[i])
#define SCANBENCH_WORD_IN(lane, i) uint(lane)
#define LOWEST Operand(int(0x80000000u))
#elif SCANBENCH_LANE_BYTES == 4
#define SCANBENCH_LANE uint
#define SCANBENCH_LANE2 uvec2
#define SCANBENCH_LANE4 uvec4
#define SCANBENCH_LANE_IN(w, i) w[i]
#define SCANBENCH_WORD_IN(lane, i) lane
#define LOWEST Operand(0)
#elif SCANBENCH_LANE_BYTES == 8 && IS_FLOAT
#define SCANBENCH_LANE double
#define SCANBENCH_LANE2 dvec2
#define SCANBENCH_LANE_IN(w, i) packDouble2x32(uvec2(w[2 * i], w[2 * i + 1]))
#define SCANBENCH_WORD_IN(lane, i) unpackDouble2x32(lane)[i]
#define HIGHEST Operand(packDouble2x32(uvec2(0u, 0x7FF00000u)))
#elif SCANBENCH_LANE_BYTES == 8 && SCANBENCH_IS_SIGNED
#define SCANBENCH_LANE int64_t
#define SCANBENCH_LANE2 i64vec2
#define SCANBENCH_LANE_IN(w, i) int64_t(packUint2x32(uvec2(w[2 * i], w[2 * i + 1])))
#define SCANBENCH_WORD_IN(lane, i) unpackUint2x32(uint64_t(lane))[i]
#define LOWEST Operand(int64_t(0x8000000000000000ul))
#elif SCANBENCH_LANE_BYTES == 8
#define SCANBENCH_LANE uint64_t
#define SCANBENCH_LANE2 u64vec2
#define SCANBENCH_LANE_IN(w, i) packUint2x32(uvec2(w[2 * i], w[2 * i + 1]))
#define SCANBENCH_WORD_IN(lane, i) unpackUint2x32(lane)[i]
#define LOWEST Operand(0)
#endif

#if IS_FLOAT
#define LOWEST (-HIGHEST)
#else
#define HIGHEST (~LOWEST)
#endif

// Operand is what GLSL's operators take: the element itself, or a quarter of the widest one.
#if SCANBENCH_LANES == 1
#define Operand SCANBENCH_LANE
#define FROM_WORDS(w) SCANBENCH_LANE_IN(w, 0)
#define WORD_OF(e, i) SCANBENCH_WORD_IN(e, i)
#elif SCANBENCH_LANES == 2
#define Operand SCANBENCH_LANE2
#define FROM_WORDS(w) Operand(SCANBENCH_LANE_IN(w, 0), SCANBENCH_LANE_IN(w, 1))
#if SCANBENCH_LANE_BYTES == 4
#define WORD_OF(e, i) SCANBENCH_WORD_IN(e[i], 0)
#else
#define WORD_OF(e, i) SCANBENCH_WORD_IN(e[i / 2], i % 2)
#endif
#elif SCANBENCH_LANES == 4
#define Operand SCANBENCH_LANE4
#define FROM_WORDS(w) \
  Operand(SCANBENCH_LANE_IN(w, 0), SCANBENCH_LANE_IN(w, 1), SCANBENCH_LANE_IN(w, 2), SCANBENCH_LANE_IN(w, 3))
#define WORD_OF(e, i) SCANBENCH_WORD_IN(e[i], 0)
#elif SCANBENCH_LANES == 16
#define Operand SCANBENCH_LANE4
#define QUARTER(w, i) Operand(w[i], w[i + 1], w[i + 2], w[i + 3])
#define FROM_WORDS(w) Element(QUARTER(w, 0), QUARTER(w, 4), QUARTER(w, 8), QUARTER(w, 12))
#define WORD_OF(e, i) SCANBENCH_WORD_IN((i < 4 ? e.a : i < 8 ? e.b : i < 12 ? e.c : e.d)[i % 4], 0)
#endif

// An operator that is missing here leaves APPLY undefined, so that no shader compiles.
#if OP_ADD
#define APPLY(a, b) (a + b)
#define NEUTRAL Operand(0)
#elif OP_MUL
#define APPLY(a, b) (a * b)
#define NEUTRAL Operand(1)
#elif OP_MIN
#define APPLY(a, b) min(a, b)
#define NEUTRAL HIGHEST
#elif OP_MAX
#define APPLY(a, b) max(a, b)
#define NEUTRAL LOWEST
#elif OP_AND
#define APPLY(a, b) (a & b)
#define NEUTRAL (~Operand(0))
#elif OP_OR
#define APPLY(a, b) (a | b)
#define NEUTRAL Operand(0)
#elif OP_XOR
#define APPLY(a, b) (a ^ b)
#define NEUTRAL Operand(0)
#elif OP_AFFINE
#define APPLY(a, b) Operand(b.x * a.x, b.x * a.y + b.y)
#define NEUTRAL Operand(1, 0)
#elif OP_LOGADDEXP
#include "logaddexp.glsl"
#define APPLY(a, b) scanbench_logaddexp(a, b)
#define NEUTRAL LOWEST
#endif

// f16 and bf16 are narrow in the input and the output only. Everywhere else an Element is an f32.
#if SCANBENCH_IS_NARROW
#include "narrow.glsl"
#endif

// In the scan family the type is named Plain, because family/elements.glsl may give the name Element to pairs.
#if SCANBENCH_LAYERED || SCANBENCH_PAIRS
#define Element Plain
#endif

#if SCANBENCH_LANES == 16
struct Element { Operand a, b, c, d; };
Element identity() { return Element(NEUTRAL, NEUTRAL, NEUTRAL, NEUTRAL); }
Element combine(Element left, Element right) {
  return Element(APPLY(left.a, right.a), APPLY(left.b, right.b), APPLY(left.c, right.c), APPLY(left.d, right.d));
}
#else
#ifdef Element
#define Plain Operand
#else
#define Element Operand
#endif
Element identity() { return NEUTRAL; }
Element combine(Element left, Element right) {
  precise Element result = APPLY(left, right);  // Or the driver may regroup floats.
  return result;
}
#endif

// Unlike ?: on expressions, it never becomes a branch.
Element choose(bool condition, Element yes, Element no) { return condition ? yes : no; }

Element from_words(uint words[ELEMENT_WORDS]) { return FROM_WORDS(words); }
uint word_of(Element value, uint index) { return WORD_OF(value, index); }
