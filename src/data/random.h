// Random numbers that can be had in any order.
#pragma once

#include <cstdint>

namespace scanbench {

// The output function of SplitMix64 (Steele, Lea and Flood): draw number `index` of stream `key`.
constexpr std::uint64_t draw(std::uint64_t key, std::uint64_t index) {
  std::uint64_t x = key + (index + 1) * 0x9E3779B97F4A7C15;
  x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9;
  x = (x ^ x >> 27) * 0x94D049BB133111EB;
  return x ^ x >> 31;
}

// Uniform in [0, 1).
constexpr double unit(std::uint64_t bits) {
  return static_cast<double>(static_cast<std::int64_t>(bits >> 11)) * 0x1p-53;
}

}  // namespace scanbench
