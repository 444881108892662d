#include "cases/sweep.h"

#include <algorithm>
#include <iterator>
#include <set>

#include "base/error.h"
#include "base/hash.h"
#include "base/numbers.h"
#include "data/data.h"
#include "data/offsets.h"
#include "data/patterns.h"
#include "kernel/catalog.h"
#include "problem/init.h"
#include "problem/widening.h"

namespace scanbench {
namespace {

constexpr std::uint64_t kUsualCustomSize = 1 << 18;     // An operator folder's reference is Lua.
constexpr std::uint64_t kUsualWorkgroupSize = 1 << 22;  // Enough tiles to fill a large GPU several times.

// In floating point, so that a product of counts cannot wrap.
void require_within_limit(double cases) {
  if (cases > kMaxCases) throw usage_error("the sweep has {:.0f} cases or more; the limit is {}", cases, kMaxCases);
}

Listed listing_of(const Sweep& sweep, const Case& workload) {
  const auto listed = std::ranges::find(sweep.listed, workload.title, &Listed::title);
  return listed == sweep.listed.end() ? Listed() : *listed;
}

AxisValues values_for(const Sweep& sweep, const Case& workload) {
  AxisValues values = listing_of(sweep, workload).values;
  values.insert(sweep.values.begin(), sweep.values.end());
  return values;
}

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

// `first` at every value of the axes of that kind, but n. Later axes change faster.
std::vector<Case> product(const AxisValues& values, const Case& first, Axis::Kind kind) {
  std::vector<Case> cases{first};
  for (const Axis& axis : axes()) {
    if (axis.kind != kind || axis.key == "n" || !values.contains(axis.key)) continue;
    require_within_limit(static_cast<double>(cases.size() * values.at(axis.key).size()));
    for (const Case& each : std::exchange(cases, {})) {
      for (const auto& value : values.at(axis.key)) axis.set(cases.emplace_back(each), value);
    }
  }
  return cases;
}

std::vector<Case> every_workload(const Sweep& sweep) {
  std::vector<Case> workloads;
  for (const Listed& listed : sweep.listed.empty() ? std::vector<Listed>(1) : sweep.listed) {
    Case first = sweep.defaults;
    first.title = listed.title;
    std::ranges::move(product(values_for(sweep, first), first, Axis::Workload), std::back_inserter(workloads));
    require_within_limit(static_cast<double>(workloads.size()));
  }
  return workloads;
}

bool can_be_scanned(const Case& workload) {
  return workload.problem.is_custom() || goes_with(workload.problem.type, workload.problem.op);
}

// The operators that go with none of the sweep's types.
std::vector<Op> unused_operators(const Sweep& sweep) {
  const std::vector<Case> workloads = every_workload(sweep);
  std::vector<Op> unused;
  for (const Case& each : workloads) {
    if (std::ranges::count(unused, each.problem.op) == 0) unused.push_back(each.problem.op);
  }
  for (const Case& each : workloads) {
    if (can_be_scanned(each)) std::erase(unused, each.problem.op);
  }
  return unused;
}

// An initial value may suit only some of a sweep's types.
std::string conflict_of(const Case& workload) {
  try {
    if (conflict_in(workload.problem).empty()) init_element(workload.problem);
  } catch (const Error& error) {
    return error.what();
  }
  return conflict_in(workload.problem);
}

Names conflicts(const Sweep& sweep) {
  std::set<std::string> reasons;
  for (const Case& each : every_workload(sweep)) {
    if (!can_be_scanned(each)) continue;
    Case flat = each;
    flat.problem.segments = {};
    const bool is_implied = !sweep.segments_origin.empty() && conflict_of(flat) != conflict_of(each);
    reasons.insert(conflict_of(each) + (is_implied ? ", and " + sweep.segments_origin : ""));
  }
  reasons.erase("");
  return {reasons.begin(), reasons.end()};
}

std::vector<Case> workloads_without_sizes(const Sweep& sweep) {
  std::vector<Case> workloads = every_workload(sweep);
  std::erase_if(workloads, std::not_fn(can_be_scanned));
  const bool has_pairs = !workloads.empty();
  std::erase_if(workloads, [](const Case& each) { return !conflict_of(each).empty(); });

  // --keep is for select and --tile-repeats for the workgroup scope, and they must not multiply the other cases.
  std::set<std::string> names;
  for (Case& each : workloads) {
    if (each.problem.mode != Mode::Select) each.problem.keep = Problem().keep;
    if (each.problem.scope != Scope::Workgroup) each.problem.repeats = Problem().repeats;
    if (each.problem.out_type == output_types(each.problem.type)[0]) each.problem.out_type.reset();
  }
  std::erase_if(workloads, [&](const Case& each) { return !names.insert(each.name() + each.title).second; });
  if (!workloads.empty()) return workloads;
  if (has_pairs) throw usage_error("every case is left out: {}", joined(conflicts(sweep), "; "));
  Names needs;
  for (const Op op : unused_operators(sweep))
    needs.push_back(fmt::format("{} scans need {}", name_of(op), op_needs(op)));
  throw usage_error("no --type goes with any --op: {}", joined(needs));
}

// Empty if the user gave none that fits.
Shape shape_of(const Sweep& sweep, std::uint64_t n, const Segments& segments) {
  const auto found = std::ranges::find_if(sweep.shapes, [&](const Shape& each) { return each.makes(n, segments); });
  return found == sweep.shapes.end() ? Shape() : *found;
}

Problem at_size(const Sweep& sweep, Problem problem, std::uint64_t n) {
  Segments& segments = problem.segments;
  if (segments.has_columns() && n % segments.slab() != 0) {
    const auto overridden = std::ranges::find(sweep.shapes, segments, &Shape::segments);  // A config's, by --n.
    if (overridden == sweep.shapes.end())
      throw usage_error("{} needs a multiple of {} elements, and n is {}", segments.name(), segments.slab(), n);
    problem.n = elements_in(overridden->sizes);
    return stretched(problem, n);
  }
  if (segments.has_offsets() && n > kMostOffset)
    throw usage_error("offsets have 32 bits, so n must be at most {}, and it is {}", kMostOffset, n);
  if (segments.has_offsets() && !sweep.files.heads.empty()) segments.rows = inspect_offsets(sweep.files.heads, n);
  problem.n = n;
  problem.given_shape = shape_of(sweep, n, segments);
  return problem;
}

std::vector<std::uint64_t> sizes_for(const Sweep& sweep, const Case& workload) {
  const Problem& problem = workload.problem;
  if (!sweep.files.values.empty()) return {inspect_input(sweep.files, problem)};
  const AxisValues values = values_for(sweep, workload);
  if (!values.contains("n") && !sweep.files.heads.empty()) return {last_offset_in(sweep.files.heads)};
  if (!values.contains("n")) {
    const std::uint64_t usual = std::min({sweep.defaults.problem.n, problem.is_custom() ? kUsualCustomSize : kMaxSize,
                                          problem.scope == Scope::Workgroup ? kUsualWorkgroupSize : kMaxSize});
    const std::uint64_t step = problem.segments.has_columns() ? problem.segments.slab() : 1;
    return {(usual + step - 1) / step * step};
  }
  std::vector<std::uint64_t> sizes;
  std::vector<std::uint64_t> shaped;  // Several shapes are pairs, and no product.
  const bool has_shapes = values.contains("shape") && values.at("shape").size() > 1;
  for (const auto& text : values.at("n")) {
    const std::uint64_t n = sizes.emplace_back(std::stoull(text));
    if (has_shapes && !shape_of(sweep, n, problem.segments).sizes.empty()) shaped.push_back(n);
  }
  return shaped.empty() ? sizes : shaped;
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

}  // namespace

std::vector<Group> expand(const Sweep& sweep) {
  std::map<std::string, std::vector<std::uint64_t>> known_sizes;
  std::set<std::string> names;  // Two listed workloads may have cases in common.
  std::vector<Group> groups;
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
      std::erase_if(sized.jobs, [&](const Job& job) { return !names.insert(job.id.name()).second; });
      if (!sized.jobs.empty()) groups.push_back(std::move(sized));
    }
  }
  if (groups.empty()) throw usage_error("every case is left out, {}", joined(declined(sweep), "; and "));
  return groups;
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
