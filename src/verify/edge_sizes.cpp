#include "verify/edge_sizes.h"

#include <algorithm>
#include <set>

#include "device/guards.h"

namespace scanbench {
namespace {

// Of input. A CPU driver checks about 100 MiB a second.
constexpr std::uint64_t kMostPatternBytes = std::uint64_t{4} << 20;
constexpr std::uint64_t kMostBytes = std::uint64_t{17} << 20;
constexpr std::uint64_t kMostTellingBytes = std::uint64_t{129} << 20;

constexpr std::uint64_t kLargePrime = 100'003;
constexpr std::uint64_t kManyTiles = 35;  // More than a subgroup of 32 looks back over at once.

constexpr std::uint64_t kLuaSlowness = 16;  // A reference in Lua takes longer still, for each byte.

Problem with_size(Problem problem, std::uint64_t n) {
  problem.n = n;
  return problem;
}

Trial trial_at(const Problem& problem, std::uint64_t n, std::uint64_t most_bytes = kMostBytes) {
  const std::uint64_t bytes = problem.input_bytes() * (problem.is_custom() ? kLuaSlowness : 1);
  return {.n = n, .is_brief = n > kMostPatternBytes / 2 / bytes, .is_too_large = n > most_bytes / bytes};
}

}  // namespace

Trial pattern_trial(const Problem& problem, std::uint64_t tile) {
  return {std::clamp<std::uint64_t>(5 * tile + tile / 2 + 3, 300, kMostPatternBytes / problem.input_bytes()),
          Coverage::Full};
}

Coverage coverage_at(const Problem& problem, std::uint64_t tile) {
  if (problem.n <= pattern_trial(problem, tile).n) return Coverage::Full;
  const bool is_small = problem.n <= kMostPatternBytes / problem.input_bytes();
  return is_small && problem.n <= (kManyTiles + 1) * tile + 7 ? Coverage::TileEdges : Coverage::Basic;
}

std::vector<Trial> tail_trials(const Problem& problem, std::uint64_t tile) {
  const std::uint64_t t = tile;
  const std::set<std::uint64_t> thorough{42, pattern_trial(problem, t).n, kManyTiles * t + 7};
  std::set<std::uint64_t> sizes{1,         2,     3,         128,   t - 1,     t,          t + 1,
                                t + t / 2, 2 * t, 2 * t + 1, 3 * t, 3 * t + 1, kLargePrime};
  sizes.insert(thorough.begin(), thorough.end());
  sizes.erase(0);
  std::vector<Trial> trials;
  for (const std::uint64_t n : sizes) {
    trials.push_back(trial_at(problem, n));
    if (thorough.contains(n)) trials.back().coverage = coverage_at(with_size(problem, n), tile);
  }
  return trials;
}

Trial piece_trial(const Problem& problem, std::uint64_t tile) {
  const std::uint64_t piece = 3 * tile + (tile + 1) / 2;
  Trial trial = trial_at(problem, 2 * piece + tile + 5);
  trial.coverage = std::min(Coverage::TileEdges, coverage_at(with_size(problem, trial.n), tile));
  trial.ceilings = {{"allocation_bytes", guarded_bytes(piece * problem.input_bytes())}, {"workgroups", 3}};
  return trial;
}

std::vector<Trial> level_trials(const Problem& problem, Schedule schedule, std::uint64_t tile) {
  const std::uint64_t t = std::clamp<std::uint64_t>(tile, 2, 1 << 20);
  const auto telling = [&](std::uint64_t n) { return trial_at(problem, n, kMostTellingBytes); };
  switch (schedule) {
    case Schedule::Recursive:
      return {telling(t * t + 1), trial_at(problem, t * t - 1), trial_at(problem, t * t),
              trial_at(problem, t * t * t + 1)};
    case Schedule::ThreeStep:  // Its top may hold a few thousand totals at once, whatever the tile.
      return {telling(t * t + 1), telling(4096 * t + 1), trial_at(problem, t * t - 1), trial_at(problem, t * t)};
    case Schedule::SinglePass:
    case Schedule::Copy:
      return {telling(257 * t + 1), trial_at(problem, 1025 * t + 1)};
    case Schedule::Tiles:
      return {};
  }
  return {};
}

}  // namespace scanbench
