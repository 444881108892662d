#pragma once

#include <cmath>
#include <cstdint>
#include <optional>

namespace scanbench {

// The time between two timestamps of a counter that wraps. Nothing if they are equal, zero or run backwards, as some
// drivers' do.
inline std::optional<double> elapsed_ns(std::uint64_t start, std::uint64_t end, std::uint64_t valid_bits,
                                        double period_ns) {
  const std::uint64_t mask = valid_bits >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << valid_bits) - 1;
  const std::uint64_t ticks = (end - start) & mask;
  if (start == 0 || end == 0 || ticks == 0 || ticks > mask / 2) return std::nullopt;
  return static_cast<double>(ticks) * period_ns;
}

// Whether the counter may have gone all the way round within a submission, so that no difference of stamps can be
// believed.
inline bool may_have_lapped(double submission_ns, std::uint64_t valid_bits, double period_ns) {
  return submission_ns >= std::ldexp(period_ns, static_cast<int>(valid_bits));
}

}  // namespace scanbench
