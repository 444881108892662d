// The fills that are about values. Float sums and products stay exact in any order, unless a fill says otherwise.
#include <algorithm>
#include <array>
#include <cmath>

#include "data/fills.h"
#include "data/random.h"

namespace scanbench {
namespace {

bool rounds(const Component& component) { return component.is_float && component.behaviour != Behaviour::Selects; }

std::uint32_t special_count(const Layout& at) {
  return static_cast<std::uint32_t>(at.component.special_values().size());
}

// Flags and counts, as in compaction; then both signs.
void small_values(const Layout& at, std::uint32_t variation, Column& column) {
  for (std::size_t i = 0; i < at.n; ++i) {
    const std::uint64_t noise = draw(at.key, i);
    column[i] =
        at.component.of_integer(static_cast<std::int64_t>(noise % (variation == 0 ? 2 : 7)) - (variation == 0 ? 0 : 3));
  }
}

// First the identity, which changes no result and so can be anywhere; then all special values. They come alone and in
// runs, up to whole tiles.
void special_values(const Layout& at, std::uint32_t variation, Column& column) {
  const auto values = variation == 0 ? std::vector{at.component.identity} : at.component.special_values();
  const std::array<std::uint64_t, 4> runs{1, 4, 32, at.tile};
  for (std::size_t i = 0; i < at.n; ++i) {
    for (const std::uint64_t run : runs) {
      const std::uint64_t noise = draw(at.key + run, i / run);
      const bool is_chosen = run == at.tile && run > 1 ? i / run % 4 == 1 : noise % 8 == 0;
      if (is_chosen) column[i] = values[noise / 8 % values.size()];
    }
  }
  // Without some of its differences, a sequence is no longer bounded.
  if (!rounds(at.component)) return;
  for (std::size_t i = 0; i < at.n; ++i) {
    if (std::ranges::find(values, column[i]) == values.end()) {
      column[i] = at.component.of_integer(draw(~at.key, i) % 2 == 0 ? 1 : -1);
    }
  }
}

void constants(const Layout& at, std::uint32_t variation, Column& column) {
  std::ranges::fill(column, at.component.special_values()[variation]);
}

// Tile 0 has the special value as its total, and so do the prefixes after tiles 1 and 2, whose elements cancel if they
// can. Tile 4 has it as its total again, between ordinary ones.
void marker_totals(const Layout& at, std::uint32_t variation, Column& column) {
  const Component& component = at.component;
  for (std::size_t i = 0; i < at.n; ++i) {
    const std::uint64_t tile = i / at.tile;
    const std::uint64_t offset = i % at.tile;
    if (rounds(component)) column[i] = component.of_integer(draw(at.key, i) % 2 == 0 ? 1 : -1);
    if (tile == 3 || tile > 4) continue;
    const bool pairs = component.behaviour == Behaviour::Sums && offset >= 2 && (offset | 1) < at.tile;
    if (!pairs) column[i] = component.identity;
    if (pairs && offset % 2 == 1)
      column[i] = component.is_own_inverse ? column[i - 1] : component.negated(column[i - 1]);
    if (offset == 0 && tile % 4 == 0) column[i] = component.special_values()[variation];
  }
}

// Each component has another marker as its total. Then one component at a time is all that differs from the identity.
void components_apart(const Layout& at, std::uint32_t variation, Column& column) {
  const std::uint32_t markers = special_count(at);
  if (variation < markers) return marker_totals(at, (variation + at.index) % markers, column);
  if (variation - markers != at.index) {
    std::ranges::fill(column, at.component.identity);
  } else if (rounds(at.component)) {
    for (std::size_t i = 0; i < at.n; ++i) column[i] = at.component.of_integer(draw(at.key, i) % 2 == 0 ? 1 : -1);
  }
}

// A sum that needs every bit of the significand, or one such factor, at an exponent from across the range.
void float_magnitudes(const Layout& at, std::uint32_t variation, Column& column) {
  const Component& component = at.component;
  const int least = 1 - component.max_exponent;
  // A sum of bf16 must stay within f32, which reaches no higher.
  const int most = component.max_exponent - (component.type == Type::BF16 ? 24 : component.precision) + 1;
  const int exponent = least + (most - least) * static_cast<int>(variation) / 4;
  const double sign = variation % 2 == 0 ? 1 : -1;
  const std::array<double, 4> terms{1, -1, 0, 0};
  const bool adds = component.behaviour == Behaviour::Sums;
  for (std::size_t i = 0; i < at.n; ++i) {
    const std::uint64_t noise = draw(at.key, i);
    column[i] = component.of_real(adds ? std::ldexp(terms[noise % 4], exponent) : terms[noise % 2]);
  }
  if (component.is_coefficient) return;
  const std::uint64_t significand =
      std::uint64_t{3} << (component.precision - 2) | draw(~at.key, 0) >> (68 - component.precision);
  column[draw(~at.key, 1) % std::min(at.n, at.tile) / 2] =
      component.of_real(std::ldexp(sign * static_cast<double>(significand | 1), exponent));
}

// Values that grow along the array from the least magnitude to the greatest, then values that shrink. Then the same for
// negative ones.
void growing_magnitudes(const Layout& at, std::uint32_t variation, Column& column) {
  const Component& component = at.component;
  for (std::size_t i = 0; i < at.n; ++i) {
    const double share = static_cast<double>(variation % 2 == 0 ? i : at.n - 1 - i) / static_cast<double>(at.n);
    const std::uint64_t noise = draw(at.key, i);
    const Bits magnitude = component.is_float
                               ? component.of_real(std::ldexp(
                                     1 + unit(noise), static_cast<int>((2 * share - 1) * (component.max_exponent - 1))))
                               : noise >> (63 - static_cast<int>(share * (component.width - 1))) |
                                     Bits{component.behaviour == Behaviour::Multiplies};
    column[i] = variation < 2 ? magnitude : component.negated(magnitude);
  }
}

void magnitudes(const Layout& at, std::uint32_t variation, Column& column) {
  (rounds(at.component) ? float_magnitudes : growing_magnitudes)(at, variation, column);
}

// Rounds. A small prefix must not depend on a large element after it, as it does when found by subtraction.
void mixed_magnitudes(const Layout& at, std::uint32_t /*variation*/, Column& column) {
  for (std::size_t i = 0; i < at.n; ++i) {
    const int exponent = static_cast<int>(draw(~at.key, i) % 20) + 20 * static_cast<int>(std::min<std::size_t>(i, 3));
    const int in_range = (exponent - 40) * std::min(at.component.max_exponent, 40) / 40;
    column[i] = at.component.of_real(std::ldexp(2 * unit(draw(at.key, i)) - 1, in_range));
  }
}

// Too few even factors to make the product zero; then a zero late in the array, and one early.
void factors(const Layout& at, std::uint32_t variation, Column& column) {
  for (std::uint32_t i = 0; i < at.component.width / 2 && !at.component.is_float; ++i) {
    Bits& factor = column[draw(at.key, i) % at.n];
    factor = factor << 1 & at.component.mask;
  }
  if (variation > 0) column[variation == 1 ? at.n * 3 / 4 : at.n / 16] = at.component.of_integer(0);
}

}  // namespace

// Factors such as 3 would variation.
const PatternFill kSmallValues{
    [](const Layout& at) { return at.component.is_float && at.component.behaviour == Behaviour::Multiplies ? 1U : 2U; },
    small_values};
const PatternFill kSpecialValues{[](const Layout& /*at*/) { return 2U; }, special_values};
const PatternFill kConstants{special_count, constants};
const PatternFill kMarkerTotals{special_count, marker_totals};
const PatternFill kComponentsApart{
    [](const Layout& at) { return at.components > 1 ? special_count(at) + at.components : 0U; }, components_apart};
const PatternFill kMagnitudes{[](const Layout& at) { return rounds(at.component) ? 5U : 4U; }, magnitudes};
const PatternFill kMixedMagnitudes{
    [](const Layout& at) { return at.component.is_float && at.component.behaviour == Behaviour::Sums ? 1U : 0U; },
    mixed_magnitudes};
const PatternFill kFactors{[](const Layout& at) { return at.component.behaviour == Behaviour::Multiplies ? 3U : 0U; },
                           factors};

}  // namespace scanbench
