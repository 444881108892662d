#include "reference/range.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

namespace scanbench {
namespace {

// The greatest and the least sum of terms that ends at the latest one (Kadane's recurrence), or of any terms so far.
struct Extremes {
  double greatest = 0;
  double least = 0;

  void add(double term, Grouping grouping) {
    greatest = std::max(greatest + term, grouping == Grouping::Any ? greatest : 0);
    least = std::min(least + term, grouping == Grouping::Any ? least : 0);
  }
};

// Sums are taken in units of the largest value, and products as sums of logarithms.
template <typename T>
bool leaves_range(const Problem& problem, const Data& data, std::uint64_t count, Grouping grouping) {
  using Limits = std::numeric_limits<decltype(+T{})>;  // A narrow type is accumulated as a float.
  constexpr double kMargin = 1 - 1e-4;                 // Rounding can carry a result over the edge.
  const bool adds = info(problem.op).behaviour == Behaviour::Sums;
  const double ceiling = kMargin * (adds ? 1 : std::log2(Limits::max()));
  const double floor = kMargin * (adds ? -1 : std::log2(Limits::min()));
  const std::size_t components = info(problem.type).lanes;
  std::vector<Extremes> extremes(components);
  std::vector<T> values;
  for (std::uint64_t first = 0; first < count; first += values.size() / components) {
    values.resize(std::min<std::uint64_t>(kChunkBytes, count - first) * components);
    data.read(first, std::as_writable_bytes(std::span(values)));
    for (std::size_t i = 0; i < values.size(); ++i) {
      const double value = values[i];
      if (value == 0 || !std::isfinite(value)) continue;
      Extremes& component = extremes[i % components];
      component.add(adds ? value / Limits::max() : std::log2(std::abs(value)), grouping);
      if (component.greatest > ceiling || component.least < floor) return true;
    }
  }
  return false;
}

// A factor that underflows is harmless, unless later ones would have brought it back.
bool maps_leave_range(const Data& data, std::uint64_t count) {
  constexpr double kCeiling = (1 - 1e-4) * std::numeric_limits<float>::max();
  double gain = 1;       // The greatest product of a run of factors that ends at the latest one.
  double loss = 1;       // The least.
  double magnitude = 0;  // No run's b is larger.
  bool has_underflowed = false;
  std::vector<MapOf<float>> maps;
  for (std::uint64_t first = 0; first < count; first += maps.size()) {
    maps.resize(std::min<std::uint64_t>(kChunkBytes, count - first));
    data.read(first, std::as_writable_bytes(std::span(maps)));
    for (const auto [a, b] : maps) {
      gain = std::max(gain * std::abs(a), 1.0);
      loss = a == 0 ? 1 : std::min(loss * std::abs(a), 1.0);
      magnitude = magnitude * std::abs(a) + std::abs(b);
      has_underflowed = a != 0 && (has_underflowed || loss < std::numeric_limits<float>::min());
      if (gain > kCeiling || magnitude > kCeiling || (has_underflowed && gain > 1)) return true;
    }
  }
  return false;
}

}  // namespace

bool can_leave_range(const Problem& problem, const Data& data, std::uint64_t count, Grouping grouping) {
  if (!problem.rounds() || info(problem.op).behaviour == Behaviour::Selects) return false;
  if (info(problem.op).domain == Domain::Maps) return maps_leave_range(data, count);
  return visit_stored(problem.type, [&]<typename T>(T /*zero*/) {
    if constexpr (!std::is_integral_v<T>) return leaves_range<T>(problem, data, count, grouping);
    return false;
  });
}

}  // namespace scanbench
