#include "shader/prelude.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <stdexcept>
#include <string_view>

#include "kernel/adapter.h"

namespace scanbench {
namespace {

using namespace fmt::literals;

// How GLSL spells one component of an element. Its bits are a uint, or a uvec2 if it has 8 bytes.
struct ComponentSyntax {
  std::string_view scalar, vector, from_bits, to_bits;
  std::string_view extreme;  // The highest float, or the lowest integer.
};

// In the order of Scalar.
constexpr std::array<ComponentSyntax, static_cast<std::size_t>(Scalar::Count)> kComponents{{
    {"uint", "uvec", "{}", "{}", "0"},
    {"int", "ivec", "int({})", "uint({})", "int(0x80000000u)"},
    {"float", "vec", "uintBitsToFloat({})", "floatBitsToUint({})", "uintBitsToFloat(0x7F800000u)"},
    {"uint64_t", "u64vec", "packUint2x32({})", "unpackUint2x32({})", "0"},
    {"int64_t", "i64vec", "int64_t(packUint2x32({}))", "unpackUint2x32(uint64_t({}))", "int64_t(0x8000000000000000ul)"},
    {"double", "dvec", "packDouble2x32({})", "unpackDouble2x32({})", "packDouble2x32(uvec2(0u, 0x7FF00000u))"},
}};

const ComponentSyntax& syntax_of(const TypeInfo& type) { return kComponents.at(static_cast<std::size_t>(type.scalar)); }

std::string applied(std::string_view conversion, const std::string& argument) {
  return fmt::format(fmt::runtime(conversion), argument);
}

// The value is what the case's operator works on. It is the Element, unless segments pair it with a head flag.
struct ValueNames {
  std::string_view type, identity;
};

// What GLSL's operators take: the whole value, or a quarter of one with 16 components.
std::string operand_of(const TypeInfo& type) {
  const ComponentSyntax& syntax = syntax_of(type);
  return type.lanes == 1 ? std::string(syntax.scalar) : fmt::format("{}{}", syntax.vector, std::min(type.lanes, 4U));
}

struct OperatorSyntax {
  std::string apply, neutral;
};

// This is written apart from problem/operators.h, so that the device's form and the host's check each other.
OperatorSyntax syntax_of(Op op, const TypeInfo& type) {
  const auto operand = [&](std::string_view parts) { return fmt::format("{}({})", operand_of(type), parts); };
  const std::string extreme = operand(syntax_of(type).extreme);
  const std::string highest = type.is_float ? extreme : "(~" + extreme + ")";
  const std::string lowest = type.is_float ? "(-" + extreme + ")" : extreme;
  switch (op) {
    case Op::Add:
      return {"(a + b)", operand("0")};
    case Op::Mul:
      return {"(a * b)", operand("1")};
    case Op::Min:
      return {type.is_float ? "scanbench_min(a, b)" : "min(a, b)", highest};
    case Op::Max:
      return {type.is_float ? "scanbench_max(a, b)" : "max(a, b)", lowest};
    case Op::And:
      return {"(a & b)", "(~" + operand("0") + ")"};
    case Op::Or:
      return {"(a | b)", operand("0")};
    case Op::Xor:
      return {"(a ^ b)", operand("0")};
    case Op::Affine:
      return {operand("b.x * a.x, b.x * a.y + b.y"), operand("1, 0")};
    case Op::LogAddExp:
      return {type.lanes == 1 ? "scanbench_logaddexp(a, b)"
                              : operand("scanbench_logaddexp(a.x, b.x), scanbench_logaddexp(a.y, b.y)"),
              lowest};
    case Op::Count:
    case Op::Custom:
      break;
  }
  throw std::logic_error("not a built-in operator");
}

std::string what_the_type_needs(const TypeInfo& type, const Limits& limits) {
  const std::uint32_t bits = 8 * type.accumulated_bytes / type.lanes;
  if (!type.is_float) return bits == 64 ? "#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require\n" : "";
  if (!(bits == 64 ? limits.preserves_infinity_f64 : limits.preserves_infinity_f32)) return "";
  return fmt::format(R"(#extension GL_EXT_spirv_intrinsics : require
// SignedZeroInfNanPreserve. Without it a driver may assume that no infinity occurs.
spirv_execution_mode(capabilities = [4466], 4461, {});
)",
                     bits);
}

// GLSL's own min and max may return either operand if one is NaN.
std::string keeping_nan(Op op, const TypeInfo& type) {
  std::string text =
      fmt::format("{0} scanbench_{1}({0} a, {0} b) {{ return mix(b, a, any(bvec2(a {2} b, isnan(a)))); }}\n",
                  syntax_of(type).scalar, name_of(op), op == Op::Min ? '<' : '>');
  if (type.lanes == 1) return text;
  return text +
         fmt::format(
             "{0} scanbench_{1}({0} a, {0} b) {{ return {0}(scanbench_{1}(a.x, b.x), scanbench_{1}(a.y, b.y)); }}\n",
             operand_of(type), name_of(op));
}

// A scalar or a vector.
std::string native_value(const TypeInfo& type, ValueNames names) {
  const ComponentSyntax& syntax = syntax_of(type);
  const bool is_long = type.accumulated_bytes / type.lanes == 8;
  Names components;
  for (std::uint32_t i = 0; i < type.lanes; ++i) {
    components.push_back(applied(syntax.from_bits, is_long
                                                       ? fmt::format("uvec2(words[{}], words[{}])", 2 * i, 2 * i + 1)
                                                       : fmt::format("words[{}]", i)));
  }
  const std::string component = type.lanes == 1 ? "value" : is_long ? "value[index / 2]" : "value[index]";
  return fmt::format(R"(#define {T} {operand}
{T} {identity}() {{ return NEUTRAL; }}
{T} combine({T} left, {T} right) {{
  precise {T} result = APPLY(left, right);  // Or the driver may regroup floats.
  return result;
}}
{T} choose(bool condition, {T} yes, {T} no) {{ return condition ? yes : no; }}
uint word_of({T} value, uint index) {{ return {bits}{word}; }}
{T} from_words(uint words[{words}]) {{ return {T}({components}); }}
)",
                     "T"_a = names.type, "identity"_a = names.identity, "operand"_a = operand_of(type),
                     "bits"_a = applied(syntax.to_bits, component), "word"_a = is_long ? "[index % 2]" : "",
                     "words"_a = type.accumulated_bytes / 4, "components"_a = joined(components));
}

// Sixteen integers of 4 bytes.
std::string quartered_value(const TypeInfo& type, ValueNames names) {
  Names quarters;
  for (int w = 0; w < 16; w += 4)
    quarters.push_back(
        fmt::format("{}(words[{}], words[{}], words[{}], words[{}])", operand_of(type), w, w + 1, w + 2, w + 3));
  return fmt::format(R"(struct {T} {{ {operand} a, b, c, d; }};
{T} {identity}() {{ return {T}(NEUTRAL, NEUTRAL, NEUTRAL, NEUTRAL); }}
{T} combine({T} left, {T} right) {{
  return {T}(APPLY(left.a, right.a), APPLY(left.b, right.b), APPLY(left.c, right.c), APPLY(left.d, right.d));
}}
{T} choose(bool condition, {T} yes, {T} no) {{ return condition ? yes : no; }}
uint word_of({T} value, uint index) {{
  return uint((index < 4 ? value.a : index < 8 ? value.b : index < 12 ? value.c : value.d)[index % 4]);
}}
{T} from_words(uint words[16]) {{
  return {T}({quarters});
}}
)",
                     "T"_a = names.type, "identity"_a = names.identity, "operand"_a = operand_of(type),
                     "quarters"_a = joined(quarters, ",\n      "));
}

std::string built_in_value(const Problem& problem, const Limits& limits, ValueNames names) {
  const TypeInfo& type = info(problem.type);
  const auto [apply, neutral] = syntax_of(problem.op, type);
  std::string text = what_the_type_needs(type, limits);
  if (problem.op == Op::LogAddExp)
    text += fmt::format("{0} scanbench_logaddexp({0} a, {0} b);\n", syntax_of(type).scalar);
  if (type.is_float && (problem.op == Op::Min || problem.op == Op::Max)) text += keeping_nan(problem.op, type);
  text += fmt::format("#define APPLY(a, b) {}\n#define NEUTRAL {}\n", apply, neutral);
  return text + (type.lanes <= 4 ? native_value(type, names) : quartered_value(type, names));
}

// Kernels hold the struct of an operator folder as plain words, so that it may have any layout.
std::string custom_value(const CustomOperator& custom, ValueNames names) {
  std::string unpack;
  std::string pack;
  for (std::size_t w = 0; w < custom.components.size(); ++w) {
    const auto& [place, type] = custom.components[w];
    const ComponentSyntax& syntax = syntax_of(info(type));
    unpack +=
        fmt::format("  custom.{} = {};\n", place, applied(syntax.from_bits, fmt::format("word_of(value, {})", w)));
    pack += fmt::format("  words[{}] = {};\n", w, applied(syntax.to_bits, "custom." + place));
  }
  const bool has_quads = custom.bytes >= 16;
  return fmt::format(R"(#define Element OwnElement
#define identity own_identity
#define combine own_combine
#include "operator.glsl"
#undef Element
#undef identity
#undef combine

struct {T} {{ {storage}; }};
#define SCANBENCH_WORD(value, index) value.{word}
uint word_of({T} value, uint index) {{ return SCANBENCH_WORD(value, index); }}
{T} from_words(uint words[{words}]) {{
  {T} value;
  [[unroll]] for (uint w = 0; w < {words}; ++w) SCANBENCH_WORD(value, w) = words[w];
  return value;
}}
OwnElement own_unpack({T} value) {{
  OwnElement custom;
{unpack}  return custom;
}}
{T} own_pack(OwnElement custom) {{
  uint words[{words}];
  [[unroll]] for (uint w = 0; w < {words}; ++w) words[w] = 0;
{pack}  return from_words(words);
}}
{T} {identity}() {{ return own_pack(own_identity()); }}
{T} combine({T} left, {T} right) {{ return own_pack(own_combine(own_unpack(left), own_unpack(right))); }}
{T} choose(bool condition, {T} yes, {T} no) {{
  [[unroll]] for (uint w = 0; w < {words}; ++w) {{
    SCANBENCH_WORD(no, w) = mix(SCANBENCH_WORD(no, w), SCANBENCH_WORD(yes, w), condition);
  }}
  return no;
}}
)",
                     "T"_a = names.type, "identity"_a = names.identity, "words"_a = custom.bytes / 4,
                     "storage"_a = has_quads ? fmt::format("uvec4 quad[{}]", custom.bytes / 16)
                                             : fmt::format("uint word[{}]", custom.bytes / 4),
                     "word"_a = has_quads ? "quad[index / 4][index % 4]" : "word[index]", "unpack"_a = unpack,
                     "pack"_a = pack);
}

std::string pair_element(std::uint32_t value_words) {
  return fmt::format(R"(
// A segmented scan is a plain scan of pairs (Blelloch): whether a segment begins in a range, and the total since then.
// Only head.x counts. The rest pads the pair to whole quads.
struct Element {{ Plain value; {head} head; }};
Element pair_of(Plain value, bool has_head) {{ return Element(value, {head}(has_head)); }}
Element identity() {{ return pair_of(plain_identity(), false); }}
Element combine(Element left, Element right) {{
  return Element(choose(right.head.x != 0, right.value, combine(left.value, right.value)), {head}(left.head.x | right.head.x));
}}
Element choose(bool condition, Element yes, Element no) {{ return condition ? yes : no; }}
uint word_of(Element pair, uint index) {{ return index < {words} ? word_of(pair.value, min(index, {words} - 1)) : pair.head.x; }}
Element from_words(uint words[ELEMENT_WORDS]) {{
  uint plain[{words}];
  [[unroll]] for (uint w = 0; w < {words}; ++w) plain[w] = words[w];
  return Element(from_words(plain), {head}(words[{words}]));
}}
)",
                     "words"_a = value_words,
                     "head"_a = value_words == 1 ? "uint" : fmt::format("uvec{}", std::min(value_words, 4U)));
}

}  // namespace

std::string prelude_for(const Problem& problem, const Limits& limits) {
  const Problem scanned = as_scanned(problem);
  const bool pairs = has_pairs(problem);
  const ValueNames names = pairs ? ValueNames{"Plain", "plain_identity"} : ValueNames{"Element", "identity"};
  const std::uint32_t bytes = scanned_bytes(problem);
  return fmt::format(R"(// The element and its operator.
#define ELEMENT_WORDS {}
#define ELEMENT_ALIGNMENT {}
#define IS_COMMUTATIVE ({:d} != 0)
#define SCANBENCH_VALUE_OF(element) element{}
{}{})",
                     bytes / 4, std::min(bytes, 16U), info(scanned.op).commutes && !pairs, pairs ? ".value" : "",
                     scanned.is_custom() ? custom_value(scanned.custom, names) : built_in_value(scanned, limits, names),
                     pairs ? pair_element(scanned.accumulator_bytes() / 4) : "");
}

}  // namespace scanbench
