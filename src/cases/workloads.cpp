#include "cases/workloads.h"

#include <algorithm>
#include <iterator>
#include <set>

#include "base/error.h"
#include "base/lists.h"
#include "base/numbers.h"
#include "data/offsets.h"
#include "problem/init.h"
#include "problem/widening.h"

namespace scanbench {
namespace {

constexpr std::uint64_t kUsualCustomSize = 1 << 18;     // An operator folder's reference is Lua.
constexpr std::uint64_t kUsualWorkgroupSize = 1 << 22;  // Enough tiles to fill a large GPU several times.

AxisValues values_for(const Sweep& sweep, const Case& workload) {
  AxisValues values = listing_of(sweep, workload).values;
  values.insert(sweep.values.begin(), sweep.values.end());
  return values;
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

// An initial value may suit only some of a sweep's types.
std::string conflict_of(const Case& workload) {
  try {
    if (conflict_in(workload.problem).empty()) init_element(workload.problem);
  } catch (const Error& error) {
    return error.what();
  }
  return conflict_in(workload.problem);
}

// Empty if the user gave none that fits.
Shape shape_of(const Sweep& sweep, std::uint64_t n, const Segments& segments) {
  const auto found = std::ranges::find_if(sweep.shapes, [&](const Shape& each) { return each.makes(n, segments); });
  return found == sweep.shapes.end() ? Shape() : *found;
}

}  // namespace

void require_within_limit(double cases) {
  if (cases > kMaxCases) throw usage_error("the sweep has {:.0f} cases or more; the limit is {}", cases, kMaxCases);
}

Listed listing_of(const Sweep& sweep, const Case& workload) {
  const auto listed = std::ranges::find(sweep.listed, workload.title, &Listed::title);
  return listed == sweep.listed.end() ? Listed() : *listed;
}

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

std::vector<Op> unused_operators(const Sweep& sweep) {
  const std::vector<Case> workloads = every_workload(sweep);
  std::vector<Op> unused;
  for (const Case& each : workloads) add_once(unused, each.problem.op);
  for (const Case& each : workloads) {
    if (can_be_scanned(each)) std::erase(unused, each.problem.op);
  }
  return unused;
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

}  // namespace scanbench
