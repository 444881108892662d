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

#if TYPE_U64 || TYPE_I64
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#endif

// Without the SignedZeroInfNanPreserve mode a driver may assume that no infinity occurs.
#if IS_FLOAT && CAN_PRESERVE_INFINITY
#extension GL_EXT_spirv_intrinsics : require
#if TYPE_F32
spirv_execution_mode(capabilities = [4466], 4461, 32);
#else
spirv_execution_mode(capabilities = [4466], 4461, 64);
#endif
#endif

// Operand is what GLSL's operators take: the element itself, or a quarter of the widest one.
#if TYPE_U32
#define Operand uint
#define FROM_WORDS(w) w[0]
#define WORD_OF(e, i) e
#elif TYPE_I32
#define Operand int
#define FROM_WORDS(w) int(w[0])
#define WORD_OF(e, i) uint(e)
#define LOWEST int(0x80000000u)
#elif TYPE_F32
#define Operand float
#define FROM_WORDS(w) uintBitsToFloat(w[0])
#define WORD_OF(e, i) floatBitsToUint(e)
#define HIGHEST uintBitsToFloat(0x7F800000u)
#elif TYPE_U64
#define Operand uint64_t
#define FROM_WORDS(w) packUint2x32(uvec2(w[0], w[1]))
#define WORD_OF(e, i) unpackUint2x32(e)[i]
#elif TYPE_I64
#define Operand int64_t
#define FROM_WORDS(w) int64_t(packUint2x32(uvec2(w[0], w[1])))
#define WORD_OF(e, i) unpackUint2x32(uint64_t(e))[i]
#define LOWEST int64_t(0x8000000000000000ul)
#elif TYPE_F64
#define Operand double
#define FROM_WORDS(w) packDouble2x32(uvec2(w[0], w[1]))
#define WORD_OF(e, i) unpackDouble2x32(e)[i]
#define HIGHEST packDouble2x32(uvec2(0u, 0x7FF00000u))
#elif TYPE_U32X2
#define Operand uvec2
#define FROM_WORDS(w) uvec2(w[0], w[1])
#define WORD_OF(e, i) e[i]
#elif TYPE_U32X4
#define Operand uvec4
#define FROM_WORDS(w) uvec4(w[0], w[1], w[2], w[3])
#define WORD_OF(e, i) e[i]
#elif TYPE_U32X16
#define Operand uvec4
#define QUARTER(w, i) uvec4(w[i], w[i + 1], w[i + 2], w[i + 3])
#define FROM_WORDS(w) Element(QUARTER(w, 0), QUARTER(w, 4), QUARTER(w, 8), QUARTER(w, 12))
#define WORD_OF(e, i) (i < 4 ? e.a : i < 8 ? e.b : i < 12 ? e.c : e.d)[i % 4]
#endif

#if IS_FLOAT
#define LOWEST (-HIGHEST)
#else
#ifndef LOWEST
#define LOWEST Operand(0)
#endif
#define HIGHEST (~LOWEST)
#endif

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
#define APPLY(a, b) uvec2(b.x * a.x, b.x * a.y + b.y)
#define NEUTRAL uvec2(1, 0)
#endif

#define IS_COMMUTATIVE (OP_AFFINE == 0)

#if TYPE_U32X16
struct Element { uvec4 a, b, c, d; };
Element identity() { return Element(NEUTRAL, NEUTRAL, NEUTRAL, NEUTRAL); }
Element combine(Element left, Element right) {
  return Element(APPLY(left.a, right.a), APPLY(left.b, right.b), APPLY(left.c, right.c), APPLY(left.d, right.d));
}
#else
#define Element Operand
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

#endif
