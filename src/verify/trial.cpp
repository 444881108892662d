#include "verify/trial.h"

#include <fmt/format.h>

#include <algorithm>

#include "data/random.h"

namespace scanbench {
namespace {

// The first variation of every pattern, then the second, and so on. Where each list begins is drawn.
std::vector<std::pair<std::uint32_t, Variation>> in_turns(const std::vector<Pattern>& patterns, std::uint64_t seed) {
  std::vector<std::pair<std::uint32_t, Variation>> all;
  for (std::size_t i = 0; i < patterns.size(); ++i) {
    const std::size_t pattern = (i + draw(~seed, 0) % patterns.size()) % patterns.size();
    const std::uint32_t count = patterns[pattern].variations;
    for (std::uint32_t turn = 0; turn < count; ++turn)
      all.push_back({turn, {pattern, static_cast<std::uint32_t>((draw(seed, pattern) % count + turn) % count)}});
  }
  std::ranges::stable_sort(all, {}, [](const auto& each) { return each.first; });
  return all;
}

}  // namespace

std::vector<Variation> variations_in(const PatternShare& share, const std::vector<Pattern>& patterns,
                                     std::uint64_t seed, const std::string& only) {
  std::vector<Variation> chosen;
  std::uint64_t spare = share.more_scans;
  for (const auto& [turn, variation] : in_turns(patterns, seed)) {
    const Pattern& pattern = patterns[variation.pattern];
    if (!only.empty()) {
      const bool is_named = only == pattern.name || only == fmt::format("{}:{}", pattern.name, variation.number);
      if (is_named && (share.variations > 0 || share.more_scans > 0)) chosen.push_back(variation);
    } else if (variation.pattern % share.every == share.first) {
      const bool is_due = turn < share.variations || (share.walks_tiles && pattern.walks_tiles);
      if (is_due || spare > 0) chosen.push_back(variation);
      if (!is_due && spare > 0) --spare;
    }
  }
  std::ranges::sort(chosen);
  return chosen;
}

}  // namespace scanbench
