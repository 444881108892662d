// The sizes at which scans break, and the data to try at each. A trial is the checks of one variant at one size.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "data/patterns.h"
#include "device/limits.h"
#include "kernel/manifest.h"

namespace scanbench {

struct Trial {
  std::uint64_t n = 0;
  Coverage coverage = Coverage::Basic;
  Ceilings ceilings;
  bool is_brief = false;  // One set of ordinary data, where a usual trial has two or more.
  bool is_too_large = false;
  std::string_view only_pattern;
};

// A stand-in for a tile that is not known, as with a baseline or long-lived workgroups.
constexpr std::uint64_t tile_to_try(std::uint64_t tile) { return tile > 1 ? tile : 256; }

// A few tiles and a ragged one: enough for every pattern of data.
Trial pattern_trial(const Problem& problem, std::uint64_t tile);

// The most that is affordable at this size. No trial has more, so `verify --n` repeats whatever a trial finds.
Coverage coverage_at(const Problem& problem, std::uint64_t tile);

// Ragged tails, every pattern, and a few dozen tiles.
std::vector<Trial> tail_trials(const Problem& problem, std::uint64_t tile);

// Three pieces, each of several dispatches, as on a device with very low limits.
Trial piece_trial(const Problem& problem, std::uint64_t tile);

// Where a schedule needs another level, or its top has many totals to scan.
std::vector<Trial> level_trials(const Problem& problem, Schedule schedule, std::uint64_t tile);

}  // namespace scanbench
