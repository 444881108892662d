#include "scan/problem.h"

namespace scanbench {
namespace {

constexpr std::array<TypeInfo, 9> kTypes{{
    {"u32", Scalar::U32, 1, 4},
    {"i32", Scalar::I32, 1, 4},
    {"f32", Scalar::F32, 1, 4},
    {"u64", Scalar::U64, 1, 8},
    {"i64", Scalar::I64, 1, 8},
    {"f64", Scalar::F64, 1, 8},
    {"u32x2", Scalar::U32, 2, 8},
    {"u32x4", Scalar::U32, 4, 16},
    {"u32x16", Scalar::U32, 16, 64},
}};

}  // namespace

const TypeInfo& info(Type type) { return kTypes.at(static_cast<std::size_t>(type)); }

bool is_float(Type type) { return type == Type::F32 || type == Type::F64; }

bool goes_with(Type type, Op op) {
  if (op == Op::Affine) return type == Type::U32x2;
  return !is_float(type) || (op != Op::And && op != Op::Or && op != Op::Xor);
}

const Names& names_of(Type /*tag*/) {
  static const Names names = [] {
    Names all;
    for (const auto& type : kTypes) all.emplace_back(type.name);
    return all;
  }();
  return names;
}

const Names& names_of(Op /*tag*/) {
  static const Names names{"add", "mul", "min", "max", "and", "or", "xor", "affine"};
  return names;
}

const Names& names_of(Mode /*tag*/) {
  static const Names names{"inclusive", "exclusive", "reduce"};
  return names;
}

const Names& names_of(Cache /*tag*/) {
  static const Names names{"cold", "warm"};
  return names;
}

}  // namespace scanbench
