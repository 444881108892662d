// The operators on the host. Each has a Value, an identity() and combine(left, right). Integers wrap.
#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

#include "scan/problem.h"

namespace scanbench {

template <typename T, Op kOp>
struct Operator {
  using Value = T;
  using Limits = std::numeric_limits<T>;

  static constexpr T identity() {
    if constexpr (kOp == Op::Mul) return 1;
    if constexpr (kOp == Op::Min) return Limits::has_infinity ? Limits::infinity() : Limits::max();
    if constexpr (kOp == Op::Max && Limits::has_infinity) return -Limits::infinity();
    if constexpr (kOp == Op::Max) return Limits::lowest();
    if constexpr (kOp == Op::And) return ~T{};
    return 0;
  }

  static constexpr T combine(T left, T right) {
    using Wrapping =
        typename std::conditional_t<Limits::is_integer, std::make_unsigned<T>, std::type_identity<T>>::type;
    if constexpr (kOp == Op::Add) return static_cast<Wrapping>(left) + static_cast<Wrapping>(right);
    if constexpr (kOp == Op::Mul) return static_cast<Wrapping>(left) * static_cast<Wrapping>(right);
    if constexpr (kOp == Op::Min) return right < left ? right : left;
    if constexpr (kOp == Op::Max) return right > left ? right : left;
    if constexpr (kOp == Op::And) return left & right;
    if constexpr (kOp == Op::Or) return left | right;
    if constexpr (kOp == Op::Xor) return left ^ right;
  }
};

// The map x -> a * x + b.
struct AffineMap {
  std::uint32_t a;
  std::uint32_t b;
  bool operator==(const AffineMap&) const = default;
};

struct Compose {
  using Value = AffineMap;
  static constexpr AffineMap identity() { return {1, 0}; }
  static constexpr AffineMap combine(AffineMap left, AffineMap right) {
    return {right.a * left.a, right.a * left.b + right.b};
  }
};

// Calls `visitor` with the operator, for a type and an operator that go together. A lane-wise type is its scalar here.
template <typename Visitor>
auto visit_operator(Type type, Op op, Visitor visitor) {
  if (op == Op::Affine) return visitor(Compose{});
  return visit_scalar(info(type).scalar, [&]<typename T>(T /*zero*/) {
    if constexpr (std::is_integral_v<T>) {
      if (op == Op::And) return visitor(Operator<T, Op::And>{});
      if (op == Op::Or) return visitor(Operator<T, Op::Or>{});
      if (op == Op::Xor) return visitor(Operator<T, Op::Xor>{});
    }
    if (op == Op::Mul) return visitor(Operator<T, Op::Mul>{});
    if (op == Op::Min) return visitor(Operator<T, Op::Min>{});
    if (op == Op::Max) return visitor(Operator<T, Op::Max>{});
    return visitor(Operator<T, Op::Add>{});
  });
}

}  // namespace scanbench
