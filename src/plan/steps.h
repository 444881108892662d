// A schedule as a table of steps. This is the only place that says which passes run, in what order, and over which
// arrays: the planner follows the table, and so does all that `export` writes.
//
// Level 0 is the data, level 1 its tiles' totals, and so on. A count's depth is the first level that fits in one tile.
#pragma once

#include <cstdint>
#include <vector>

#include "plan/schedule.h"

namespace scanbench {

// An array, by its number. Those from kFirstWorkArray up hold one Element for each of a level's count.
enum ArrayId : std::uint32_t { kUnusedArray, kInputArray, kOutputArray, kStateArray, kFirstWorkArray };

// No count is deeper, unless its tiles hold one element and so never shrink it.
constexpr std::uint32_t kDeepest = 32;

struct PassStep {
  Slot slot;
  std::uint32_t level;
  std::uint32_t least_depth, most_depth;  // Of the counts for which it runs.
  bool one_group;                         // One workgroup takes the whole level. Otherwise each tile has its own.
  std::uint32_t source, target, partial, totals, state;
};

struct WorkArray {
  std::uint32_t level;
  const char* name;
};

struct StepTable {
  std::vector<PassStep> steps;
  std::vector<WorkArray> work;
};

// For every count up to that depth. The schedule must be one that a manifest can name.
StepTable step_table(const Problem& problem, const Tiling& tiling, std::uint32_t depth);

// The count of each level, up to kDeepest.
std::vector<std::uint32_t> level_counts(std::uint32_t count, const Tiling& tiling);
std::uint32_t depth_of(std::uint32_t count, const Tiling& tiling);

}  // namespace scanbench
