// A number with about twice a double's digits and no limit to its range, for checking sums and products of doubles.
// `long double` would not do: with MSVC and on Apple's chips it is a double.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>

namespace scanbench {

// (high + low) * 2^exponent, where `high` is what plain doubles would give and `low` gathers their rounding errors. The
// exact errors are Knuth's for a sum and Dekker's for a product. An infinity or a NaN is in `high` alone.
class WideDouble {
 public:
  WideDouble(double value = 0) : high_(value) {}  // NOLINT(google-explicit-constructor): as a float becomes a double.

  explicit operator double() const { return exponent_ == 0 ? high_ + low_ : scaled(high_ + low_, exponent_); }

  friend WideDouble operator+(WideDouble a, WideDouble b) {
    if (a.exponent_ == 0 && b.exponent_ == 0 && std::abs(a.high_ + b.high_) < kLarge) return sum(a, b);
    if (!std::isfinite(a.high_) || !std::isfinite(b.high_)) return a.high_ + b.high_;
    a = a.near_one();
    b = b.near_one();
    if (a.high_ == 0 || (b.high_ != 0 && a.exponent_ < b.exponent_)) std::swap(a, b);
    return sum(a, b.with_exponent(a.exponent_)).plain_if_moderate();
  }

  friend WideDouble operator-(WideDouble a, WideDouble b) { return a + WideDouble(-b.high_, -b.low_, b.exponent_); }

  friend WideDouble operator*(WideDouble a, WideDouble b) {
    if (is_moderate(a.high_) && is_moderate(b.high_)) return product(a, b);
    if (!std::isfinite(a.high_) || !std::isfinite(b.high_)) return a.high_ * b.high_;
    return product(a.near_one(), b.near_one());
  }

 private:
  // Products of two numbers within these bounds, and their errors, are normal doubles.
  static constexpr int kModerateExponent = 400;
  static constexpr double kLarge = 0x1p400;

  WideDouble(double high, double low, std::int64_t exponent) : high_(high), low_(low), exponent_(exponent) {}

  static bool is_moderate(double value) { return std::abs(value) < kLarge && std::abs(value) > 1 / kLarge; }

  static double scaled(double value, std::int64_t exponent) {
    constexpr std::int64_t kBeyondAnyDouble = 4000;
    return std::ldexp(value, static_cast<int>(std::clamp(exponent, -kBeyondAnyDouble, kBeyondAnyDouble)));
  }

  // Their exponents are equal.
  static WideDouble sum(WideDouble a, WideDouble b) {
    const double high = a.high_ + b.high_;
    const double from_b = high - a.high_;
    const double error = (a.high_ - (high - from_b)) + (b.high_ - from_b);
    return {high, a.low_ + (b.low_ + error), a.exponent_};
  }

  // Two numbers of 26 bits each, whose products are exact.
  static std::pair<double, double> halves(double value) {
    const double spread = value * (0x1p27 + 1);
    const double upper = spread - (spread - value);
    return {upper, value - upper};
  }

  static WideDouble product(WideDouble a, WideDouble b) {
    const double high = a.high_ * b.high_;
    const auto [a1, a2] = halves(a.high_);
    const auto [b1, b2] = halves(b.high_);
    const double error = a1 * b1 - high + a1 * b2 + a2 * b1 + a2 * b2;
    return {high, a.low_ * (b.high_ + b.low_) + (a.high_ * b.low_ + error), a.exponent_ + b.exponent_};
  }

  [[nodiscard]] WideDouble with_exponent(std::int64_t exponent) const {
    return {scaled(high_, exponent_ - exponent), scaled(low_, exponent_ - exponent), exponent};
  }

  // After a cancellation `low` may be the larger part, so it is folded in first.
  [[nodiscard]] WideDouble near_one() const {
    const WideDouble folded = sum({high_, 0, exponent_}, {low_, 0, exponent_});
    return folded.high_ == 0 ? WideDouble() : folded.with_exponent(exponent_ + std::ilogb(folded.high_));
  }

  [[nodiscard]] WideDouble plain_if_moderate() const {
    return std::abs(exponent_) < kModerateExponent ? with_exponent(0) : *this;
  }

  double high_ = 0;
  double low_ = 0;
  std::int64_t exponent_ = 0;
};

}  // namespace scanbench
