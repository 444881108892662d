// What counts as the right value. A rule folds Values into a State, and judges an output against a State.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>

#include "scan/operators.h"

namespace scanbench {

// Where an output stands: after `count` elements, in a scan that may round its running total once a tile.
struct Position {
  double count;
  double tiles_per_element;
  double serial_steps;  // How many elements of a tile may be added one by one, beyond what a tree would need.
};

// How far an output is from the right value, how far it may be, and the magnitude to set both against.
struct Distance {
  double error;
  double allowed;
  double scale;
};

template <typename T>
std::string show(T value) {
  return fmt::format("{}", value);
}

inline std::string show(AffineMap map) { return fmt::format("({}, {})", map.a, map.b); }

// Equality: +0 equals -0, and NaN equals nothing.
template <typename Operator>
struct ExactRule {
  using Value = typename Operator::Value;
  using State = Value;

  static State start() { return Operator::identity(); }
  static State step(State state, Value value) { return Operator::combine(state, value); }
  static State join(State left, State right) { return Operator::combine(left, right); }
  static Value expected(State state) { return state; }

  static Distance distance(State state, Value actual, Position /*at*/) {
    if constexpr (std::is_floating_point_v<Value>) return {std::abs(actual - state), 0, std::abs(state)};
    return {1, 0, 0};
  }

  static bool accepts(State state, Value actual, Position /*at*/, double& /*max_error*/) {
    if constexpr (std::is_floating_point_v<Value> && Operator::kInfo.behaviour == Behaviour::Selects) {
      // A device may take every denormal for zero, and then pick any of them.
      constexpr Value kLeastNormal = std::numeric_limits<Value>::min();
      return state == actual || (std::abs(state) < kLeastNormal && std::abs(actual) < kLeastNormal);
    }
    return state == actual;
  }
};

template <typename T>
using Wider = std::conditional_t<std::is_same_v<T, float>, double, long double>;

// Within `allowed` of the wide result, or the same infinity, or NaN where infinities cancel.
template <typename T>
bool is_close(Wider<T> wide, T actual, Distance off, double& max_error) {
  if (!std::isfinite(off.error) || !std::isfinite(off.allowed)) {
    return actual == static_cast<T>(wide) || (std::isnan(actual) && std::isnan(wide));
  }
  if (off.error > max_error * off.scale && off.scale > 0) max_error = off.error / off.scale;
  return off.error <= off.allowed;
}

// Each operator that rounds has one.
template <Op kOp, typename T>
struct RoundedRule;

template <typename T>
struct RoundedRule<Op::Add, T> {
  using Value = T;
  struct State {
    Wider<T> sum;
    double magnitude;  // The sum of magnitudes.
    double peak;       // No prefix so far is larger than this.
  };

  // How many additions an element may pass through inside tiles, over all levels.
  static constexpr double kDepth = 64;

  static State start() { return {0, 0, 0}; }
  static State step(State state, T value) {
    const Wider<T> sum = state.sum + value;
    return {sum, state.magnitude + std::abs(value), std::max(state.peak, std::abs(static_cast<double>(sum)))};
  }
  static State join(State left, State right) {
    const double peak = std::max(left.peak, std::abs(static_cast<double>(left.sum)) + right.peak);
    return {left.sum + right.sum, left.magnitude + right.magnitude, peak};
  }
  static T expected(State state) { return static_cast<T>(state.sum); }

  // A whole ulp for each addition, since a device may round either way; and it may flush denormals.
  static Distance distance(State state, T actual, Position at) {
    const double depth = std::max(kDepth, std::min(at.count, at.serial_steps));
    const double roundings = depth * state.magnitude + at.count * at.tiles_per_element * state.peak;
    const double allowed = std::numeric_limits<T>::epsilon() * roundings + at.count * std::numeric_limits<T>::min();
    return {static_cast<double>(std::abs(actual - state.sum)), allowed, state.magnitude};
  }

  static bool accepts(State state, T actual, Position at, double& max_error) {
    return is_close(state.sum, actual, distance(state, actual, at), max_error);
  }
};

template <typename T>
struct RoundedRule<Op::Mul, T> {
  using Value = T;
  using State = Wider<T>;

  static State start() { return 1; }
  static State step(State state, T value) { return state * value; }
  static State join(State left, State right) { return left * right; }
  static T expected(State state) { return static_cast<T>(state); }

  // In any order, a product of k factors has k - 1 roundings, and each adds its relative error.
  static Distance distance(State state, T actual, Position at) {
    const auto scale = static_cast<double>(std::abs(state));
    const double allowed = std::numeric_limits<T>::epsilon() * at.count * scale + std::numeric_limits<T>::min();
    return {static_cast<double>(std::abs(actual - state)), allowed, scale};
  }

  static bool accepts(State state, T actual, Position at, double& max_error) {
    return is_close(state, actual, distance(state, actual, at), max_error);
  }
};

}  // namespace scanbench
