#include "cases/sweep.h"

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/hash.h"
#include "base/numbers.h"
#include "cases/workloads.h"
#include "data/patterns.h"
#include "kernel/catalog.h"

namespace scanbench {
namespace {

std::vector<Parameter> params_for(const Sweep& sweep, const Case& workload, const std::string& kernel) {
  std::vector<Parameter> swept = listing_of(sweep, workload).params[kernel];
  if (!sweep.params.contains(kernel)) return swept;
  for (const Parameter& each : sweep.params.at(kernel)) {
    if (std::ranges::count(swept, each.name, &Parameter::name) == 0) swept.push_back(each);
  }
  return swept;
}

bool is_listed_for(const Sweep& sweep, const Case& workload, const Kernel& kernel) {
  const Names listed = listing_of(sweep, workload).kernels;
  return listed.empty() || std::ranges::count(listed, kernel.name) > 0;
}

std::vector<Job> jobs_for(const Sweep& sweep, const Case& workload) {
  std::vector<Job> jobs;
  for (const Kernel& kernel : sweep.kernels) {
    if (!is_listed_for(sweep, workload, kernel)) continue;
    if (!kernel.declines(workload.problem).empty()) continue;
    const bool is_built_in = std::ranges::count(built_in_kernels(), kernel.name, &Kernel::name) > 0;
    const std::vector<Parameter> swept = params_for(sweep, workload, kernel.name);
    double variants = 1;
    for (const auto& parameter : swept) variants *= static_cast<double>(parameter.values.size());
    require_within_limit(variants);

    const bool has_shaders = kernel.function() == nullptr;
    Case id = workload;
    id.kernel = kernel.name;
    std::vector<Params> sets = combinations(swept, kMaxCases);
    // Most libraries round half floats at every step, and then get no time. So each also runs with an f32 accumulator.
    const bool rounds_halves = workload.problem.element().is_narrow() && workload.problem.rounds();
    if (is_peer(kernel.name) && rounds_halves && swept.empty() && sweep.task == Task::Measure)
      sets.push_back({{"WIDEN", 1}});
    for (const auto& params : sets) {
      id.params = params;
      for (Case& each :
           id.role() == Role::Scan && has_shaders ? product(sweep.values, id, Axis::Shader) : std::vector{id}) {
        // Under contract 2, how a shader reaches its buffers is its own affair, so it runs once.
        if (kernel.planned() != nullptr && sweep.values.contains("bindings")) {
          if (name_of(each.bindings) != sweep.values.at("bindings")[0]) continue;
          each.bindings = Case().bindings;
        }
        jobs.push_back({.id = std::move(each),
                        .folder = is_built_in ? "" : kernel.location().string(),
                        .assumes = kernel.assumes,
                        .has_shaders = has_shaders});
      }
      require_within_limit(static_cast<double>(jobs.size()));
    }
  }
  return jobs;
}

// For each kernel that its manifest keeps out of some workload, the reasons.
Names declined(const Sweep& sweep) {
  Names lines;
  for (const Kernel& kernel : sweep.kernels) {
    std::set<std::string> reasons;
    for (const Case& workload : workloads_without_sizes(sweep)) {
      if (is_listed_for(sweep, workload, kernel)) reasons.insert(kernel.declines(workload.problem));
    }
    reasons.erase("");
    if (reasons.empty()) continue;
    const std::string all = joined({reasons.begin(), reasons.end()}, "; ");
    lines.push_back(kernel.location() == kernel.folder
                        ? fmt::format("as the manifest of {} has {}", kernel.name, all)
                        : fmt::format("as {} has {} until it gets a manifest; see scanbench new --language",
                                      kernel.location().filename().string(), all));
  }
  return lines;
}

void add_copy(std::vector<Job>& jobs) {
  if (std::ranges::any_of(jobs, [](const Job& job) { return job.id.role() == Role::Copy; })) return;
  jobs.push_back({.id = jobs.at(0).id.its_copy(), .asked = false});
}

// A quick look at one size is only that. The project's tests sanitize the built-in kernels, and each variant would cost
// a run seconds, so those get it in the whole search alone.
bool is_sanitized(const Job& job, const Search& search) {
  if (job.id.role() != Role::Scan || !job.has_shaders) return false;
  const bool is_built_in = job.folder.empty();
  return is_built_in ? search.effort > 0 && !job.id.has_size() : search.effort > 0 || !job.id.has_size();
}

// Or the user would believe that it had been tried.
void require_pattern_suits(const Group& group) {
  const std::string& named = group.search.pattern;
  if (named.empty()) return;
  Problem problem = group.workload().problem;
  problem.n = 2;
  const auto is_named = [&](const Pattern& pattern) { return split(named, ':')[0] == pattern.name; };
  for (const Job& job : group.jobs) {
    if (std::ranges::any_of(patterns_for(problem, 2, job.assumes), is_named)) return;
  }
  throw usage_error("--pattern {} does not suit {}", named, group.workload().name());
}

// Two listed workloads may share cases, if only their copy. Those run once, so the others must join them there.
class Groups {
 public:
  void add(Group group) {
    std::size_t place = all.size();
    for (const Job& job : group.jobs) {
      if (places_.contains(job.id.name())) place = places_.at(job.id.name());
    }
    std::vector<Job> jobs = std::exchange(group.jobs, {});
    if (place == all.size()) all.push_back(std::move(group));
    for (Job& job : jobs) {
      if (places_.try_emplace(job.id.name(), place).second) all[place].jobs.push_back(std::move(job));
    }
  }

  std::vector<Group> all;

 private:
  std::map<std::string, std::size_t> places_;  // By a case's name.
};

}  // namespace

std::vector<Group> expand(const Sweep& sweep) {
  std::map<std::string, std::vector<std::uint64_t>> known_sizes;
  Groups groups;
  double cases = 0;
  for (Case& workload : workloads_without_sizes(sweep)) {
    const Problem& problem = workload.problem;
    std::vector<std::uint64_t>& sizes = known_sizes[fmt::format(
        "{} {} {} {}", problem.type_name(), problem.segments.name(), name_of(problem.scope), workload.title)];
    if (sizes.empty()) sizes = sizes_for(sweep, workload);
    workload.input =
        std::filesystem::path(sweep.files.values.empty() ? sweep.files.heads : sweep.files.values).filename().string();
    Group group{sweep.task, sweep.seed, sweep.files, {}, jobs_for(sweep, workload), sweep.search};
    if (group.jobs.empty()) continue;
    require_within_limit(cases += static_cast<double>(group.jobs.size() * sizes.size()));
    if (sweep.task == Task::Measure && problem.scope == Scope::Device) add_copy(group.jobs);
    for (const std::uint64_t n : sizes) {
      Group sized = group;
      const Problem whole = at_size(sweep, problem, n);
      for (Job& job : sized.jobs) {
        job.id.problem = whole;
        job.sanitizes = is_sanitized(job, sweep.search);
      }
      require_pattern_suits(sized);
      groups.add(std::move(sized));
    }
  }
  if (groups.all.empty()) throw usage_error("every case is left out, {}", joined(declined(sweep), "; and "));
  return std::move(groups.all);
}

void take_defaults_from_kernels(Sweep& sweep) {
  const auto take = [&](const char* key, auto claims) {
    Names defaults;
    for (const Kernel& kernel : sweep.kernels) {
      if (!is_baseline(kernel.name) && !(kernel.*claims).empty() && !find_name(name_of((kernel.*claims)[0]), defaults))
        defaults.push_back(name_of((kernel.*claims)[0]));
    }
    if (!defaults.empty()) sweep.values.try_emplace(key, defaults);
  };
  take("type", &Kernel::types);
  take("op", &Kernel::ops);
  take("mode", &Kernel::modes);
  for (const Kernel& kernel : sweep.kernels) {
    const Family family = kernel.family();
    for (const Axis& axis : axes()) {
      if (!family.contains(axis.key)) continue;
      const std::string where = fmt::format(R"({}: "family": {})", kernel.name, axis.key);
      sweep.values.try_emplace(axis.key, in_context(where, [&] { return axis.read(family.at(axis.key)); }));
    }
  }
}

Names left_out(const Sweep& sweep) {
  Names unused;
  for (const Op op : unused_operators(sweep)) unused.push_back(name_of(op));
  Names lines = declined(sweep);
  for (const auto& reason : conflicts(sweep)) lines.push_back("because " + reason);
  if (!unused.empty()) lines.push_back("for want of a --type that goes with it: " + joined(unused));
  return lines;
}

std::vector<Group> shard_of(std::vector<Group> groups, std::uint64_t shard, std::uint64_t count) {
  std::vector<Group> mine;
  for (std::size_t i = shard - 1; i < groups.size(); i += count) mine.push_back(std::move(groups[i]));
  return mine;
}

std::string sweep_hash(const std::vector<Group>& groups, const Settings& settings) {
  Names names;
  for (const auto& group : groups) {
    for (const auto& job : group.jobs) names.push_back(job.id.name());
  }
  std::ranges::sort(names);
  names.push_back(fmt::format("{} {} {} {}", groups.at(0).task == Task::Verify, groups[0].seed, settings.evict_bytes,
                              settings.validate));
  const Search& search = groups[0].search;
  if (search.effort != 1 || !search.pattern.empty())
    names.push_back(fmt::format("{} {}", search.effort, search.pattern));
  if (settings.repeat > 1) names.push_back(fmt::format("repeat {}", settings.repeat));
  if (settings.extra_load > 0) names.push_back(fmt::format("extra-load {}", settings.extra_load));
  for (const std::string& macro : settings.defines) names.push_back("define " + macro);
  if (settings.vary_n) names.emplace_back("vary-n");
  for (const auto& [name, value] : settings.ceilings) names.push_back(fmt::format("{}={}", name, value));
  return hash_text(joined(names));
}

}  // namespace scanbench
