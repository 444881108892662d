#include "reference/wide_double.h"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <random>

namespace scanbench {
namespace {

double plain(WideDouble value) { return static_cast<double>(value); }

// Whole numbers give the exact answers, at every scale that a double has.
TEST(WideDouble, KeepsTheDigitsThatADoubleDrops) {
  std::mt19937_64 random(1);
  for (int exponent = -1000; exponent <= 970; exponent += 10) {
    const auto scaled = [&](std::int64_t whole) { return std::ldexp(static_cast<double>(whole), exponent); };
    WideDouble sum;
    std::int64_t exact = 0;
    for (int i = 0; i < 500; ++i) {
      const auto term = static_cast<std::int64_t>(random() >> 11);
      sum = sum + scaled(term);
      exact += term;
    }
    const std::int64_t last_bits = exact % 1024;
    const WideDouble rest = WideDouble(scaled((exact - last_bits) / 1024)) * 1024;
    EXPECT_EQ(plain(sum - rest), scaled(last_bits)) << exponent;

    const auto a = static_cast<std::int64_t>(random() >> 33);
    const auto b = static_cast<std::int64_t>(random() >> 33);
    const WideDouble product = WideDouble(scaled(a)) * static_cast<double>(b);
    EXPECT_EQ(plain(product - WideDouble(scaled(a * b / 1024)) * 1024), scaled(a * b % 1024)) << exponent;
  }
}

TEST(WideDouble, ComesBackFromBeyondADoublesRange) {
  constexpr double kMost = std::numeric_limits<double>::max();
  EXPECT_EQ(plain(WideDouble(kMost) + kMost), HUGE_VAL);
  EXPECT_EQ(plain(WideDouble(kMost) + kMost - kMost), kMost);
  WideDouble product = 3;
  for (int i = 0; i < 100; ++i) product = product * 0x1p-1000;
  EXPECT_EQ(plain(product), 0);
  for (int i = 0; i < 100; ++i) product = product * 0x1p1000;
  EXPECT_EQ(plain(product), 3);
}

TEST(WideDouble, TreatsZeroInfinityAndNanAsADoubleDoes) {
  const auto values = {0.0, 1.0, -3.0, 0x1p-1074, -0x1p1023, HUGE_VAL, -HUGE_VAL, std::nan("")};
  const auto same = [](double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); };
  for (const double a : values) {
    for (const double b : values) {
      EXPECT_PRED2(same, plain(WideDouble(a) + b), a + b);
      EXPECT_PRED2(same, plain(WideDouble(a) * b), a * b);
    }
  }
}

}  // namespace
}  // namespace scanbench
