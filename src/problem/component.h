// One component of an element as plain bits, so that one piece of code can make data for every type and operator.
#pragma once

#include <cstdint>
#include <vector>

#include "problem/problem.h"

namespace scanbench {

// In the low bits, for a component of fewer than 64. A bool counts as a u8 here.
using Bits = std::uint64_t;

struct Component {
  Component(const Problem& problem, std::uint32_t index);

  // An integer wraps; a float rounds.
  [[nodiscard]] Bits of_integer(std::int64_t value) const;
  [[nodiscard]] Bits of_real(double value) const;  // For floats.
  [[nodiscard]] double to_real(Bits value) const;
  [[nodiscard]] Bits negated(Bits value) const;

  // Ranks number the values in ascending order, from 0 to top_rank(). Floats have no NaN among them.
  [[nodiscard]] std::uint64_t top_rank() const;
  [[nodiscard]] Bits of_rank(std::uint64_t rank) const;

  // The same, counted from the value that always loses to the one that always wins, as under `min` and `max`.
  [[nodiscard]] Bits of_strength(std::uint64_t strength) const;

  // Zero, one, the ends of the range and the like: what code treats apart, or takes for a marker. For floats that are
  // added or multiplied, only those that cannot round.
  [[nodiscard]] std::vector<Bits> special_values() const;

  Type type;
  bool is_coefficient;  // The a of a float map x -> a * x + b. It multiplies the other component's sums too.
  Behaviour behaviour;
  std::uint32_t width;  // In bits.
  Bits mask;
  bool is_float;
  bool is_signed;
  int precision;     // Of a float: the bits of its significand.
  int max_exponent;  // 2^max_exponent is its largest power of two, and 2^(1 - max_exponent) its smallest normal one.
  Bits identity = 0;
  bool seeks_low = false;       // Whether 0 wins over 1, as it does under `min` and `and`.
  bool is_own_inverse = false;  // As under `xor`.
};

}  // namespace scanbench
