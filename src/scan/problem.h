// What is to be scanned: the tables of types, operators and modes.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "notation/names.h"

namespace scanbench {

enum class Scalar { U32, I32, F32, U64, I64, F64 };
enum class Type { U32, I32, F32, U64, I64, F64, U32x2, U32x4, U32x16 };
enum class Op { Add, Mul, Min, Max, And, Or, Xor, Affine };
enum class Mode { Inclusive, Exclusive, Reduce };
enum class Cache { Cold, Warm };

struct TypeInfo {
  std::string_view name;
  Scalar scalar;
  std::uint32_t lanes;
  std::uint32_t bytes;
};

const TypeInfo& info(Type type);
bool is_float(Type type);
bool goes_with(Type type, Op op);

// The names of an enumeration's values, in its order.
const Names& names_of(Type);
const Names& names_of(Op);
const Names& names_of(Mode);
const Names& names_of(Cache);

template <typename Enum>
const std::string& name_of(Enum value) {
  return names_of(value).at(static_cast<std::size_t>(value));
}

struct Problem {
  Type type = Type::U32;
  Op op = Op::Add;
  Mode mode = Mode::Inclusive;
  std::uint64_t n = 0;

  [[nodiscard]] std::uint64_t outputs() const { return mode == Mode::Reduce ? 1 : n; }

  // Whether the result depends on the order in which the operator is applied.
  [[nodiscard]] bool rounds() const { return is_float(type) && (op == Op::Add || op == Op::Mul); }
};

// Calls `visitor` with a zero of the scalar's C++ type.
template <typename Visitor>
auto visit_scalar(Scalar scalar, Visitor visitor) {
  if (scalar == Scalar::U32) return visitor(std::uint32_t{});
  if (scalar == Scalar::I32) return visitor(std::int32_t{});
  if (scalar == Scalar::F32) return visitor(float{});
  if (scalar == Scalar::U64) return visitor(std::uint64_t{});
  if (scalar == Scalar::I64) return visitor(std::int64_t{});
  return visitor(double{});
}

}  // namespace scanbench
