#include "results/statistics.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace scanbench {
namespace {

double quantile(const std::vector<double>& sorted, double fraction) {
  const double position = fraction * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(position);
  return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)], position - std::floor(position));
}

// How many samples may lie outside the interval on each side. The count below the true median is binomial.
std::size_t samples_outside(std::size_t count) {
  const auto n = static_cast<double>(count);
  double log_chance = -n * std::log(2);
  double tail = std::exp(log_chance);
  for (std::size_t outside = 0;; ++outside) {
    const auto k = static_cast<double>(outside);
    log_chance += std::log((n - k) / (k + 1));
    tail += std::exp(log_chance);
    if (tail > 0.025) return outside;
  }
}

}  // namespace

Summary summarize(std::vector<double> samples) {
  if (samples.empty()) return {};
  std::ranges::sort(samples);
  const std::size_t outside = samples_outside(samples.size());
  return {quantile(samples, 0.5), quantile(samples, 0.25), quantile(samples, 0.75), samples[outside],
          samples[samples.size() - 1 - outside]};
}

double trimmed_mean(std::vector<double> samples) {
  std::ranges::sort(samples);
  const auto count = static_cast<std::ptrdiff_t>(samples.size());
  const std::ptrdiff_t cut = std::min((count + 9) / 10, (count - 1) / 2);
  return std::reduce(samples.begin() + cut, samples.end() - cut) / static_cast<double>(count - 2 * cut);
}

}  // namespace scanbench
