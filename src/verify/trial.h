// A trial: the checks of one variant at one size, on ordinary data and on some of the test patterns.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "data/patterns.h"
#include "device/limits.h"

namespace scanbench {

constexpr std::uint32_t kAllVariations = UINT32_MAX;

// Which patterns a trial gets. Trials that differ in `first` alone have them all between them.
struct PatternShare {
  std::uint32_t variations = 0;  // Of each pattern, drawn at random.
  std::uint64_t more_scans = 0;  // Further variations, from each pattern in turn.
  bool walks_tiles = false;      // Also every variation of the patterns that walk through the tiles.
  std::size_t first = 0;
  std::size_t every = 1;
};

struct Trial {
  std::uint64_t n = 0;
  PatternShare patterns;
  Ceilings ceilings;
  std::uint64_t row_length = 0;  // Or the mean, for offsets. 0 for the case's own.
  bool is_brief = false;         // One set of ordinary data, where a usual trial has two or more.
  bool is_too_large = false;
  bool is_drawn = false;      // If the kernel cannot run it, that is not worth a note.
  std::uint64_t columns = 0;  // With row_length. If they do not divide n, Job::resized draws a shape.
  std::uint64_t rows = 0;     // For offsets, where no mean length can say how many.
};

struct Variation {
  std::size_t pattern;
  std::uint32_t number;

  auto operator<=>(const Variation&) const = default;
};

// In the order of `patterns`. If `only` names a pattern, or one variation as in "counts:2", the share counts only for
// whether there are any.
std::vector<Variation> variations_in(const PatternShare& share, const std::vector<Pattern>& patterns,
                                     std::uint64_t seed, const std::string& only = "");

}  // namespace scanbench
