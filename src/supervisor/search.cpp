#include "supervisor/search.h"

#include <algorithm>
#include <cmath>
#include <thread>

#include "platform/system.h"

namespace scanbench {
namespace {

constexpr std::size_t kMostCandidates = 4096;
constexpr std::size_t kSmallestRound = 4;
constexpr std::size_t kLargestRound = 16;
constexpr std::size_t kFinalists = 3;
constexpr double kTie = 1.003;      // A smaller gain is not worth another range in the profile.
constexpr double kHopeless = 1.25;  // A smaller tile that is this much slower will not win at a larger size.

// Doubling any one value is one step.
double distance(const Params& params, const Params& centre) {
  double steps = 0;
  for (const auto& [name, value] : params) steps += std::abs(std::log2((value + 1.0) / (centre.at(name) + 1.0)));
  return steps;
}

}  // namespace

ParameterSearch::ParameterSearch(Supervisor& supervisor, const std::vector<Parameter>& parameters)
    : supervisor_(supervisor), candidates_(combinations(parameters, kMostCandidates)), leader_(candidates_[0]) {}

// Tuning rounds find the finalists. The finals use other data and fresh samples, because a round's best is partly luck.
TuningStep ParameterSearch::best_at(const Group& group, double seconds) {
  step_ = {};
  const Params incumbent = leader_;
  const std::vector<CaseResult> rounds = run_rounds(group, wall_seconds() + seconds);

  std::vector<Params> finalists{{}};  // Nothing pinned: the kernel's default.
  for (const CaseResult& row : rounds) {
    if (finalists.size() <= kFinalists || row.variant.params == incumbent) finalists.push_back(row.variant.params);
  }
  if (rounds.empty() && conforming_.contains(incumbent)) finalists.push_back(incumbent);
  std::vector<CaseResult> ranking = measure(group, finalists, group.seed + 1);
  step_.winner = ranking[0];
  step_.default_ns = ranking[0].median_ns();
  std::erase_if(ranking, [](const CaseResult& row) { return row.measured() == nullptr; });
  std::ranges::stable_sort(ranking, {}, [&](const CaseResult& row) {
    return row.median_ns() * (row.variant.params == incumbent ? 1 : kTie);
  });
  ranking.insert(ranking.end(), rounds.begin(), rounds.end());  // For when no finalist passes `verify`.

  const auto best =
      std::ranges::find_if(ranking, [&](const CaseResult& row) { return conforms(group, row.variant.params); });
  if (best == ranking.end()) {
    if (step_.winner.measured() != nullptr) step_.winner.outcome = failures_.at(step_.winner.variant.params);
    return step_;
  }
  step_.winner = *best;
  leader_ = best->variant.params;
  for (const CaseResult& row : rounds) {
    const bool is_slow = row.median_ns() > kHopeless * rounds[0].median_ns();
    if (is_slow && row.variant.tile < best->variant.tile) too_slow_.insert(row.variant.params);
  }
  return step_;
}

// Tries the candidates nearest to the best so far, while there is time. Returns the rows, the fastest first.
std::vector<CaseResult> ParameterSearch::run_rounds(const Group& group, double deadline) {
  std::vector<Params> untried = candidates_;
  std::erase_if(untried,
                [&](const Params& params) { return failures_.contains(params) || too_slow_.contains(params); });
  std::vector<CaseResult> rows;
  for (std::size_t size = round_size(deadline); size > 1 && !untried.empty(); size = round_size(deadline)) {
    const Params centre = rows.empty() ? leader_ : rows[0].variant.params;
    std::ranges::stable_sort(untried, {}, [&](const Params& params) { return distance(params, centre); });
    const auto end = untried.begin() + static_cast<std::ptrdiff_t>(std::min(size, untried.size()));
    const std::vector<Params> round(untried.begin(), end);
    untried.erase(untried.begin(), end);

    for (CaseResult& row : measure(group, round, group.seed)) {
      if (row.measured() != nullptr) rows.push_back(std::move(row));
    }
    std::ranges::stable_sort(rows, {}, &CaseResult::median_ns);
    step_.tried += round.size();
  }
  return rows;
}

// The very first round always runs. It compiles on all cores, so a smaller one would take as long.
std::size_t ParameterSearch::round_size(double deadline) const {
  if (seconds_per_case_ == 0) {
    return std::clamp<std::size_t>(std::thread::hardware_concurrency(), kSmallestRound, kLargestRound);
  }
  constexpr double kOtherCases = kFinalists + 4;  // The finals, with the default, the last winner and two copies.
  const double affordable = (deadline - wall_seconds()) / seconds_per_case_ - kOtherCases;
  return static_cast<std::size_t>(std::clamp<double>(affordable, 0, kLargestRound));
}

std::vector<CaseResult> ParameterSearch::measure(Group group, const std::vector<Params>& variants, std::uint64_t seed) {
  const Job job = group.jobs[0];
  group.seed = seed;
  group.jobs.assign(variants.size(), job);
  for (std::size_t i = 0; i < variants.size(); ++i) group.jobs[i].id.params = variants[i];
  group.jobs.push_back({job.id.its_copy()});
  const double start = wall_seconds();
  std::vector<CaseResult> rows = supervisor_.run(group);
  seconds_per_case_ = (wall_seconds() - start) / static_cast<double>(rows.size());
  rows.pop_back();
  for (const CaseResult& row : rows) {
    if (row.failed()) drop(row);
  }
  return rows;
}

bool ParameterSearch::conforms(Group group, const Params& params) {
  if (failures_.contains(params)) return false;
  if (conforming_.contains(params)) return true;
  group.task = Task::Verify;
  group.files = {};
  group.search.effort = 0;
  Case& id = group.jobs[0].id;
  id.problem.n = kEdgeSizes;
  id.cache = Cache::Warm;
  id.params = params;
  CaseResult row = supervisor_.run(group)[0];
  if (row.failure() == nullptr) return conforming_.insert(params).second;
  row.variant.params = params;
  drop(row);
  return false;
}

void ParameterSearch::drop(const CaseResult& row) {
  if (failures_.emplace(row.variant.params, *row.failure()).second) step_.dropped.push_back(row);
}

}  // namespace scanbench
