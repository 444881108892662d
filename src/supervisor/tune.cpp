#include "supervisor/tune.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <thread>

#include "kernel/catalog.h"
#include "platform/system.h"

namespace scanbench {
namespace {

constexpr std::size_t kMostCandidates = 4096;
constexpr std::size_t kSmallestHeat = 4;
constexpr std::size_t kLargestHeat = 16;
constexpr std::size_t kFinalists = 3;
constexpr double kTie = 1.003;      // A smaller gain is not worth another range in the profile.
constexpr double kHopeless = 1.25;  // A smaller tile that is this much slower will not win at a larger size.

class Search {
 public:
  Search(Supervisor& supervisor, const Track& track)
      : supervisor_(supervisor),
        candidates_(combinations(track.parameters, kMostCandidates)),
        leader_(candidates_[0]) {}

  // Heats find the finalists. The finals use other data and fresh samples, because a heat's best is partly luck.
  TuningStep best_at(const Group& group, double seconds) {
    step_ = {};
    const double deadline = wall_seconds() + seconds;
    const Params incumbent = leader_;
    const std::vector<Row> heats = run_heats(group, deadline);

    std::vector<Params> finalists{{}};  // Nothing pinned: the kernel's default.
    for (const auto& row : heats) {
      if (finalists.size() <= kFinalists || row.params == incumbent) finalists.push_back(row.params);
    }
    if (heats.empty() && conforming_.contains(incumbent)) finalists.push_back(incumbent);
    std::vector<Row> finals = measure(group, finalists, group.seed + 1);
    step_.winner = finals[0];
    step_.default_ns = finals[0].median_ns();
    std::erase_if(finals, [](const Row& row) { return !row.measured(); });
    std::ranges::stable_sort(finals, {},
                             [&](const Row& row) { return row.median_ns() * (row.params == incumbent ? 1 : kTie); });
    for (const auto& row : finals) {
      if (!conforms(group, row.params)) continue;
      step_.winner = row;
      leader_ = row.params;
      for (const auto& other : heats) {
        if (other.tile < row.tile && other.median_ns() > kHopeless * heats[0].median_ns()) out_.insert(other.params);
      }
      return step_;
    }
    if (step_.winner.measured()) step_.winner = step_.dropped.back();
    return step_;
  }

 private:
  // Tries the candidates nearest to the best so far, while there is time. Returns the rows, the fastest first.
  std::vector<Row> run_heats(const Group& group, double deadline) {
    std::vector<Params> untried = candidates_;
    std::erase_if(untried, [&](const Params& params) { return out_.contains(params); });
    std::vector<Row> rows;
    for (std::size_t size = heat_size(deadline); size > 1 && !untried.empty(); size = heat_size(deadline)) {
      const Params centre = rows.empty() ? leader_ : rows[0].params;
      std::ranges::stable_sort(untried, {}, [&](const Params& params) { return distance(params, centre); });
      const auto end = untried.begin() + static_cast<std::ptrdiff_t>(std::min(size, untried.size()));
      const std::vector<Params> heat(untried.begin(), end);
      untried.erase(untried.begin(), end);

      for (auto& row : measure(group, heat, group.seed)) {
        if (row.measured()) rows.push_back(std::move(row));
      }
      std::ranges::stable_sort(rows, {}, &Row::median_ns);
      step_.tried += heat.size();
    }
    return rows;
  }

  // The very first heat always runs. It compiles on all cores, so a smaller one would take as long.
  [[nodiscard]] std::size_t heat_size(double deadline) const {
    if (seconds_per_case_ == 0) {
      return std::clamp<std::size_t>(std::thread::hardware_concurrency(), kSmallestHeat, kLargestHeat);
    }
    constexpr double kOtherCases = kFinalists + 4;  // The finals, with the default, the last winner and two copies.
    const double affordable = (deadline - wall_seconds()) / seconds_per_case_ - kOtherCases;
    return static_cast<std::size_t>(std::clamp<double>(affordable, 0, kLargestHeat));
  }

  // Doubling any one value is one step.
  static double distance(const Params& params, const Params& centre) {
    double steps = 0;
    for (const auto& [name, value] : params) steps += std::abs(std::log2((value + 1.0) / (centre.at(name) + 1.0)));
    return steps;
  }

  std::vector<Row> measure(Group group, const std::vector<Params>& variants, std::uint64_t seed) {
    const Case kernel = group.cases[0];
    group.seed = seed;
    group.cases.clear();
    for (const auto& params : variants) {
      group.cases.push_back(kernel);
      group.cases.back().choice.pinned = params;
    }
    group.cases.push_back({kCopyBaseline});
    const double start = wall_seconds();
    std::vector<Row> rows = supervisor_.run(group);
    seconds_per_case_ = (wall_seconds() - start) / static_cast<double>(rows.size());
    rows.pop_back();
    for (const auto& row : rows) {
      if (row.failed()) drop(row);
    }
    return rows;
  }

  bool conforms(Group group, const Params& params) {
    if (out_.contains(params)) return false;
    if (conforming_.contains(params)) return true;
    group.task = Task::Verify;
    group.problem.n = 0;
    group.cache = Cache::Warm;
    group.cases[0].choice.pinned = params;
    const Row row = supervisor_.run(group)[0];
    if (row.status) {
      drop(row);
      return false;
    }
    conforming_.insert(params);
    return true;
  }

  void drop(const Row& row) {
    if (out_.insert(row.params).second || step_.dropped.empty()) step_.dropped.push_back(row);
  }

  Supervisor& supervisor_;
  std::vector<Params> candidates_;
  Params leader_;  // The winner at the last size.
  std::set<Params> out_;
  std::set<Params> conforming_;
  double seconds_per_case_ = 0;  // In the last heat or finals.
  TuningStep step_;
};

}  // namespace

Tuning tune(Supervisor& supervisor, const Track& track, double seconds,
            const std::function<void(const TuningStep&)>& report) {
  const Group& first = track.groups.at(0);
  Tuning tuning{first.cases.at(0).kernel, first.problem.type, first.problem.op, first.problem.mode, first.cache};
  Search search(supervisor, track);
  const double deadline = wall_seconds() + seconds;
  for (std::size_t i = 0; i < track.groups.size(); ++i) {
    const double share = (deadline - wall_seconds()) / static_cast<double>(track.groups.size() - i);
    const TuningStep step = search.best_at(track.groups[i], share);
    report(step);
    if (!step.winner.measured() || (!tuning.ranges.empty() && tuning.ranges.back().params == step.winner.params))
      continue;

    // A range begins halfway, on a log scale, from the last size at which another variant won.
    const auto size = [&](std::size_t index) { return static_cast<double>(track.groups[index].problem.n); };
    const auto from_n = tuning.ranges.empty() ? 1 : static_cast<std::uint64_t>(std::sqrt(size(i - 1) * size(i))) + 1;
    tuning.ranges.push_back({from_n, step.winner.params});
  }
  return tuning;
}

}  // namespace scanbench
