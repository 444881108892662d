#include "plan/plan_sizes.h"

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "problem/failure.h"

namespace scanbench {
namespace {

constexpr std::uint64_t kManyGroups = 3;

// A plan with a step for each tile changes at every tile.
constexpr std::size_t kMostChangesPerDoubling = 3;

struct Launch {
  std::string name;
  std::array<std::uint64_t, 3> groups{};
  auto operator<=>(const Launch&) const = default;

  [[nodiscard]] std::uint64_t all_groups() const { return groups[0] * groups[1] * groups[2]; }
};

// For a size without a plan, one launch that has the kind of failure for a name.
std::vector<Launch> launches_at(const PlanAt& plan_at, std::uint64_t n) {
  std::vector<Launch> launches;
  try {
    for (const Step& step : plan_at(n).steps) {
      const auto* dispatch = std::get_if<Dispatch>(&step.action);
      launches.push_back(dispatch != nullptr ? Launch{dispatch->shader.name + ' ' + step.name, dispatch->groups}
                                             : Launch{step.name});
    }
  } catch (const Failure& failure) {
    launches = {{name_of(failure.status)}};
  }
  return launches;
}

// The last n in [low, high) for which `holds`, given that it does for `low` and not for `high`.
template <typename Holds>
std::uint64_t last_that(std::uint64_t low, std::uint64_t high, Holds holds) {
  while (high - low > 1) {
    const std::uint64_t middle = low + (high - low) / 2;
    (holds(middle) ? low : high) = middle;
  }
  return low;
}

}  // namespace

std::uint64_t infer_tile(const PlanAt& plan_at, std::uint64_t large_n) {
  const auto large = launches_at(plan_at, large_n);
  const auto grown = std::ranges::find_if(large, [](const Launch& launch) { return launch.all_groups() > 1; });
  if (grown == large.end()) return 0;
  const std::uint64_t groups = grown->all_groups();

  // The count leaves only a narrow range for the tile.
  const std::uint64_t tile =
      last_that(divide_up(large_n, groups), divide_up(large_n, groups - 1), [&](std::uint64_t n) {
        const auto launches = launches_at(plan_at, n);
        const auto same = std::ranges::find(launches, grown->name, &Launch::name);
        return same == launches.end() || same->all_groups() <= 1;
      });
  const auto half = launches_at(plan_at, divide_up(large_n, 2));
  return std::ranges::count(half, *grown) > 0 ? 0 : tile;
}

std::set<std::uint64_t> sizes_around_changes(const PlanAt& plan_at, std::uint64_t most) {
  const auto largest = launches_at(plan_at, most);
  std::set<Launch> capped;  // Their counts have stopped growing.
  for (const Launch& launch : launches_at(plan_at, divide_up(most, 2))) {
    if (std::ranges::count(largest, launch) > 0) capped.insert(launch);
  }
  std::map<std::uint64_t, std::vector<Launch>> shapes;
  const auto shape_at = [&](std::uint64_t n) -> const std::vector<Launch>& {
    if (shapes.contains(n)) return shapes[n];
    auto launches = launches_at(plan_at, n);
    for (Launch& launch : launches) {
      if (capped.contains(launch)) continue;
      for (std::uint64_t& count : launch.groups) count = std::min(count, kManyGroups);
    }
    return shapes[n] = std::move(launches);
  };

  // Past a fault in the plan there is nothing to learn, and each try of an endless one takes a while.
  const std::vector<Launch> faulty{{name_of(Status::CompileError)}};
  std::set<std::uint64_t> sizes;
  for (std::uint64_t start = 1; start < most && shape_at(start) != faulty; start *= 2) {
    const std::uint64_t end = std::min(2 * start, most);
    std::uint64_t low = start;
    for (std::size_t i = 0; i < kMostChangesPerDoubling && shape_at(low) != shape_at(end); ++i) {
      const auto same = [&, from = low](std::uint64_t n) { return shape_at(n) == shape_at(from); };
      const std::uint64_t last = same(low + 1) ? last_that(low + 1, end, same) : low;
      sizes.insert({last, last + 1});
      low = last + 1;
    }
  }
  return sizes;
}

}  // namespace scanbench
