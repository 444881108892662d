#include "plan/steps.h"

#include <algorithm>

#include "kernel/adapter.h"

namespace scanbench {
namespace {

class TableMaker {
 public:
  // With an adapter a recursive scan climbs at least once, so that `top`, which may read back what it stores, works on
  // Elements alone.
  TableMaker(const Problem& problem, const Tiling& tiling, std::uint32_t depth)
      : problem_(problem),
        tiling_(tiling),
        lowest_top_(tiling.schedule == Schedule::ThreeStep || (is_recursive() && needs_adapter(problem)) ? 1 : 0),
        highest_top_(is_recursive() ? std::max(lowest_top_, depth) : lowest_top_) {}

  // A level is either the top, or climbs to its tiles' totals and comes back down.
  void add_level(std::uint32_t level, std::uint32_t source, std::uint32_t target) {
    if (level >= lowest_top_) {
      table.steps.push_back({Slot::Top, level, level == lowest_top_ ? 0 : level,
                             level == highest_top_ ? kDeepest : level, tiling_.schedule != Schedule::SinglePass, source,
                             target, target, kUnusedArray, kStateArray});
    }
    if (level == highest_top_) return;

    const bool reduces = as_scanned(problem_).mode == Mode::Reduce;
    const bool is_apart = level == 0 && needs_own_partials(problem_) ? tiling_.up_stores : tiling_.separate_partials;
    const std::uint32_t totals = add_work(level + 1, "the tiles' totals");
    const std::uint32_t scanned = reduces ? target : add_work(level + 1, "the scanned totals");
    const std::uint32_t partial = reduces ? kUnusedArray : is_apart ? add_work(level, "the partial results") : target;
    const std::uint32_t least = level < lowest_top_ ? 0 : level + 1;

    table.steps.push_back({Slot::Up, level, least, kDeepest, false, source, partial, partial, totals, kUnusedArray});
    add_level(level + 1, totals, scanned);
    if (reduces) return;
    table.steps.push_back({Slot::Down, level, least, kDeepest, false, source, target, partial, scanned, kUnusedArray});
  }

  StepTable table;

 private:
  [[nodiscard]] bool is_recursive() const { return tiling_.schedule == Schedule::Recursive; }

  std::uint32_t add_work(std::uint32_t level, const char* name) {
    table.work.push_back({level, name});
    return kFirstWorkArray + static_cast<std::uint32_t>(table.work.size() - 1);
  }

  const Problem& problem_;
  const Tiling& tiling_;
  std::uint32_t lowest_top_, highest_top_;
};

}  // namespace

StepTable step_table(const Problem& problem, const Tiling& tiling, std::uint32_t depth) {
  TableMaker maker(problem, tiling, depth);
  maker.add_level(0, kInputArray, kOutputArray);
  return maker.table;
}

std::vector<std::uint32_t> level_counts(std::uint32_t count, const Tiling& tiling) {
  std::vector<std::uint32_t> counts{count};
  while (counts.size() <= kDeepest) {
    const std::uint64_t tile = counts.size() > 1 && tiling.upper_tile != 0 ? tiling.upper_tile : tiling.tile;
    counts.push_back(static_cast<std::uint32_t>(divide_up(counts.back(), tile)));
  }
  return counts;
}

std::uint32_t depth_of(std::uint32_t count, const Tiling& tiling) {
  const std::vector<std::uint32_t> counts = level_counts(count, tiling);
  return static_cast<std::uint32_t>(
      std::count_if(counts.begin() + 1, counts.end(), [](auto tiles) { return tiles > 1; }));
}

}  // namespace scanbench
