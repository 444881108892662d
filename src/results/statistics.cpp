#include "results/statistics.h"

#include <algorithm>
#include <cmath>
#include <numbers>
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

// The chance that |t| is below sqrt(degrees) * tan(angle): a finite series (Abramowitz and Stegun, 26.7.3 and 26.7.4).
double student_within(double angle, std::size_t degrees) {
  const double cosine = std::cos(angle);
  const bool is_odd = degrees % 2 == 1;
  double term = is_odd ? cosine : 1;
  double sum = 0;
  for (std::size_t k = is_odd ? 3 : 2; k <= degrees; k += 2) {
    sum += term;
    term *= cosine * cosine * static_cast<double>(k - 1) / static_cast<double>(k);
  }
  return is_odd ? (angle + std::sin(angle) * sum) * 2 / std::numbers::pi : std::sin(angle) * sum;
}

double squared_log_deviations(const std::vector<double>& values) {
  const double mean = geometric_mean(values);
  double sum = 0;
  for (const double value : values) sum += std::pow(std::log(value / mean), 2);
  return sum;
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

double geometric_mean(const std::vector<double>& values) {
  double sum = 0;
  for (const double value : values) sum += std::log(value);
  return std::exp(sum / static_cast<double>(values.size()));
}

double student_quantile(double tail, std::size_t degrees) {
  double low = 0;
  double high = std::numbers::pi / 2;
  for (int step = 0; step < 50; ++step) {
    const double middle = (low + high) / 2;
    (student_within(middle, degrees) < 1 - 2 * tail ? low : high) = middle;
  }
  return std::sqrt(static_cast<double>(degrees)) * std::tan(low);
}

Interval ratio_interval(const std::vector<double>& base, const std::vector<double>& changed, double risk) {
  constexpr double kWidest = 20;  // Of the logarithm: it keeps the ends finite.
  const std::size_t degrees = base.size() + changed.size() - 2;
  const double variance =
      (squared_log_deviations(base) + squared_log_deviations(changed)) / static_cast<double>(degrees);
  const double weight = 1 / static_cast<double>(base.size()) + 1 / static_cast<double>(changed.size());
  const double factor = std::exp(std::min(kWidest, student_quantile(risk, degrees) * std::sqrt(variance * weight)));
  const double ratio = geometric_mean(changed) / geometric_mean(base);
  return {ratio / factor, ratio * factor};
}

}  // namespace scanbench
