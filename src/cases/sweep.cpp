#include "cases/sweep.h"

#include <algorithm>

#include "kernel/catalog.h"
#include "notation/error.h"
#include "notation/hash.h"
#include "notation/numbers.h"
#include "scan/data.h"

namespace scanbench {
namespace {

std::vector<Problem> problems_without_sizes(const Sweep& sweep) {
  std::vector<Problem> problems;
  for (const Type type : sweep.types) {
    for (const Op op : sweep.ops) {
      for (const Mode mode : sweep.modes) {
        if (goes_with(type, op)) problems.push_back({type, op, mode});
      }
    }
  }
  if (problems.empty()) {
    throw usage_error("no --type goes with any --op: and, or and xor need integers, and affine needs --type u32x2");
  }
  return problems;
}

std::vector<Parameter> swept_parameters(const Sweep& sweep, const Kernel& kernel) {
  return sweep.params.contains(kernel.name) ? sweep.params.at(kernel.name) : std::vector<Parameter>();
}

std::vector<std::uint32_t> subgroup_sizes(const Sweep& sweep, const Kernel& kernel) {
  return is_baseline(kernel.name) ? std::vector<std::uint32_t>{0} : sweep.subgroup_sizes;
}

// Counted before anything is made, in floating point so that it cannot wrap.
void require_within_limit(const Sweep& sweep, std::size_t problems) {
  double cases = 0;
  for (const auto& kernel : sweep.kernels) {
    auto variants = static_cast<double>(subgroup_sizes(sweep, kernel).size());
    for (const auto& parameter : swept_parameters(sweep, kernel))
      variants *= static_cast<double>(parameter.values.size());
    cases += variants;
  }
  cases *= static_cast<double>(problems * sweep.caches.size() * sweep.sizes.size());
  if (cases > kMaxCases) throw usage_error("the sweep has {:.0f} cases, and the limit is {}", cases, kMaxCases);
}

std::vector<Case> cases_of(const Sweep& sweep) {
  std::vector<Case> cases;
  for (const auto& kernel : sweep.kernels) {
    for (const auto& params : combinations(swept_parameters(sweep, kernel), kMaxCases)) {
      for (const std::uint32_t size : subgroup_sizes(sweep, kernel)) {
        cases.push_back(case_of(kernel));
        cases.back().choice = {params, {}, size};
      }
    }
  }
  if (sweep.task == Task::Measure && std::ranges::count(cases, kCopyBaseline, &Case::kernel) == 0) {
    cases.push_back({kCopyBaseline});
    cases.back().asked = false;
  }
  return cases;
}

}  // namespace

std::vector<Group> expand(const Sweep& sweep) {
  const std::vector<Problem> problems = problems_without_sizes(sweep);
  require_within_limit(sweep, problems.size());
  const std::vector<Case> cases = cases_of(sweep);
  std::map<Type, std::vector<std::uint64_t>> sizes;
  std::vector<Group> groups;
  for (Problem problem : problems) {
    if (!sizes.contains(problem.type)) {
      sizes[problem.type] = sweep.input.empty() ? sweep.sizes : std::vector{inspect_input(sweep.input, problem.type)};
    }
    for (const Cache cache : sweep.caches) {
      for (const std::uint64_t n : sizes[problem.type]) {
        problem.n = n;
        groups.push_back({sweep.task, problem, cache, sweep.seed, sweep.input, {}, cases});
      }
    }
  }
  return groups;
}

std::vector<Group> shard_of(std::vector<Group> groups, std::uint64_t shard, std::uint64_t count) {
  std::vector<Group> mine;
  for (std::size_t i = shard - 1; i < groups.size(); i += count) mine.push_back(std::move(groups[i]));
  return mine;
}

std::string sweep_hash(const std::vector<Group>& groups, const Settings& settings) {
  Names names;
  for (const auto& group : groups) {
    for (const auto& spec : group.cases) names.push_back(blank_row(group, spec).name);
  }
  std::ranges::sort(names);
  names.push_back(fmt::format("{} {} {} {}", groups.at(0).task == Task::Verify, groups[0].seed, settings.evict_bytes,
                              settings.validate));
  for (const auto& [name, value] : settings.ceilings) names.push_back(fmt::format("{}={}", name, value));
  return hash_text(joined(names));
}

}  // namespace scanbench
