// The table of operators. Names, GLSL macros, data, the reference and the baselines all follow from it.
//
// A new operator needs a name in Op and a Definition here, and its GLSL in shader/prelude.cpp. The device's form is
// written apart from the host's, so that each checks the other. An export's example has a third form, in
// resources/templates/export/example/reference.c.in.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <string_view>
#include <type_traits>
#include <utility>

#include "problem/types.h"

namespace scanbench {

enum class Op { Add, Mul, Min, Max, And, Or, Xor, Affine, LogAddExp, Count, Custom };  // The last is a folder's.

// The types that an operator takes. All but Maps work lane by lane.
enum class Domain { Numbers, Integers, Floats, Maps };

// How the running result behaves. That decides which data can show a fault, and how floats round.
enum class Behaviour {
  Sums,        // Every element leaves its mark for good.
  Multiplies,  // A zero wipes out what came before, and so do a few dozen even integers.
  Selects,     // One element wins, or all but wins, so records count most.
  Latches,     // A bit changes once.
};

struct OpInfo {
  std::string_view name;
  Domain domain;
  Behaviour behaviour;
  bool commutes;
  bool rounds;  // On floats.
};

// The map x -> a * x + b.
template <typename T>
struct MapOf {
  T a;
  T b;
  constexpr bool operator==(const MapOf& other) const { return a == other.a && b == other.b; }
};

// Integers wrap, which C++ promises for unsigned ones only.
template <typename T>
constexpr auto wrapping(T value) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<std::make_unsigned_t<T>>(value);
  } else {
    return value;
  }
}

template <typename T>
constexpr T highest() {
  return std::is_integral_v<T> ? std::numeric_limits<T>::max() : std::numeric_limits<T>::infinity();
}

template <typename T>
constexpr T lowest() {
  return std::is_integral_v<T> ? std::numeric_limits<T>::lowest() : -std::numeric_limits<T>::infinity();
}

template <typename T>
constexpr bool is_nan(T value) {
  if constexpr (std::is_floating_point_v<T>) return std::isnan(value);
  return false;
}

// An operator on values of type T. Under each, NaN spreads as it does in NumPy.
template <Op kOp, typename T>
struct Definition;

template <typename T>
struct Definition<Op::Add, T> {
  static constexpr OpInfo kInfo{"add", Domain::Numbers, Behaviour::Sums, true, true};
  static constexpr T identity() { return 0; }
  static constexpr T combine(T left, T right) { return wrapping(left) + wrapping(right); }
};

template <typename T>
struct Definition<Op::Mul, T> {
  static constexpr OpInfo kInfo{"mul", Domain::Numbers, Behaviour::Multiplies, true, true};
  static constexpr T identity() { return 1; }
  static constexpr T combine(T left, T right) { return wrapping(left) * wrapping(right); }
};

template <typename T>
struct Definition<Op::Min, T> {
  static constexpr OpInfo kInfo{"min", Domain::Numbers, Behaviour::Selects, true, false};
  static constexpr T identity() { return highest<T>(); }
  static constexpr T combine(T left, T right) { return right < left || is_nan(right) ? right : left; }
};

template <typename T>
struct Definition<Op::Max, T> {
  static constexpr OpInfo kInfo{"max", Domain::Numbers, Behaviour::Selects, true, false};
  static constexpr T identity() { return lowest<T>(); }
  static constexpr T combine(T left, T right) { return right > left || is_nan(right) ? right : left; }
};

template <typename T>
struct Definition<Op::And, T> {
  static constexpr OpInfo kInfo{"and", Domain::Integers, Behaviour::Latches, true, false};
  static constexpr T identity() { return ~T{}; }
  static constexpr T combine(T left, T right) { return left & right; }
};

template <typename T>
struct Definition<Op::Or, T> {
  static constexpr OpInfo kInfo{"or", Domain::Integers, Behaviour::Latches, true, false};
  static constexpr T identity() { return 0; }
  static constexpr T combine(T left, T right) { return left | right; }
};

template <typename T>
struct Definition<Op::Xor, T> {
  static constexpr OpInfo kInfo{"xor", Domain::Integers, Behaviour::Sums, true, false};
  static constexpr T identity() { return 0; }
  static constexpr T combine(T left, T right) { return left ^ right; }
};

// The left map is applied first.
template <typename T>
struct Definition<Op::Affine, T> {
  static constexpr OpInfo kInfo{"affine", Domain::Maps, Behaviour::Multiplies, false, true};
  static constexpr T identity() { return {1, 0}; }
  static constexpr T combine(T left, T right) { return {right.a * left.a, right.a * left.b + right.b}; }
};

// log(exp(left) + exp(right)).
template <typename T>
struct Definition<Op::LogAddExp, T> {
  static constexpr OpInfo kInfo{"logaddexp", Domain::Floats, Behaviour::Selects, true, true};
  static constexpr T identity() { return lowest<T>(); }
  static constexpr T combine(T left, T right) {
    if (is_nan(left) || is_nan(right)) return left + right;
    const T high = right > left ? right : left;
    const T low = right > left ? left : right;
    return low == lowest<T>() || high == highest<T>() ? high : high + std::log1p(std::exp(low - high));
  }
};

// The end of the table. What follows is derived from it.

template <std::size_t... kIndex>
constexpr auto op_infos(std::index_sequence<kIndex...> /*indices*/) {
  return std::array{Definition<static_cast<Op>(kIndex), std::uint32_t>::kInfo...};
}
inline constexpr auto kOps = op_infos(std::make_index_sequence<static_cast<std::size_t>(Op::Count)>());

inline constexpr OpInfo kCustomOp{"own", Domain::Numbers, Behaviour::Multiplies, false, true};

constexpr const OpInfo& info(Op op) { return op == Op::Custom ? kCustomOp : kOps.at(static_cast<std::size_t>(op)); }

constexpr bool goes_with(Type type, Op op) {
  switch (info(op).domain) {
    case Domain::Numbers:
      return true;
    case Domain::Integers:
      return !is_float(type);
    case Domain::Floats:
      return is_float(type);
    case Domain::Maps:
      return info(type).lanes == 2;
  }
  throw std::logic_error("an unknown domain");
}

// A Value is one lane of an element; for Maps, the whole element. Stored is the same in the input and the output.
template <typename T, Op kWhich, typename InMemory = T>
struct Operator : Definition<kWhich, T> {
  using Value = T;
  using Stored = InMemory;
  static constexpr Op kOp = kWhich;
};

template <Type kType, Op kOp>
using OperatorFor = std::conditional_t<info(kOp).domain == Domain::Maps, Operator<MapOf<StoredType<kType>>, kOp>,
                                       Operator<ScalarType<info(kType).scalar>, kOp, StoredType<kType>>>;

// Calls `visitor` with a type and an operator that go together, each as a std::integral_constant. The type must
// be one that an output can have.
template <typename Visitor>
auto visit_constants(Type type, Op op, const Visitor& visitor) {
  using Result = decltype(visitor(std::integral_constant<Type, Type::U32>{}, std::integral_constant<Op, Op::Add>{}));
  return visit_constant(type, [&](auto type_constant) {
    using TypeConstant = decltype(type_constant);
    return visit_constant(op, [&](auto op_constant) -> Result {
      if constexpr (!is_input_only(TypeConstant::value) &&
                    goes_with(TypeConstant::value, decltype(op_constant)::value)) {
        return visitor(TypeConstant{}, op_constant);
      } else {
        throw std::logic_error("the operator does not take the type");
      }
    });
  });
}

// Calls `visitor` with their Operator.
template <typename Visitor>
auto visit_operator(Type type, Op op, const Visitor& visitor) {
  return visit_constants(type, op, [&](auto type_constant, auto op_constant) {
    return visitor(OperatorFor<decltype(type_constant)::value, decltype(op_constant)::value>{});
  });
}

}  // namespace scanbench
