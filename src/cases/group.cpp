#include "cases/group.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace scanbench {

Choice Job::choice() const {
  const std::uint64_t own = id.has_size() ? id.problem.n : kUsualCount;
  return {id.params,
          preferred,
          id.subgroup_size != 0 ? id.subgroup_size : fallback_subgroup_size,
          smallest,
          id.bindings,
          suited_to > 0 ? suited_to : own,
          traces,
          suited_columns.any() || !id.problem.segments.has_columns() ? suited_columns : id.problem.segments};
}

Job Job::resized(std::uint64_t n) const {
  Job job = *this;
  job.suited_to = choice().n;
  job.suited_columns = choice().columns;
  Problem& problem = job.id.problem = scanbench::resized(id.problem, n);
  if (!problem.segments.has_columns() || n == kEdgeSizes) return job;
  const std::uint64_t batch = problem.n / problem.segments.slab();
  problem.segments.length = assumes.row_length.nearest(problem.segments.length);
  const std::uint64_t step = std::max<std::uint64_t>(std::lcm(problem.segments.slab(), assumes.n.multiple_of), 1);
  problem.n = (batch * problem.segments.slab() + step - 1) / step * step;
  return job;
}

Names repeat_command(const Settings& settings, const Group& group, const Job& job, const Params& params) {
  Names words{"scanbench"};
  const auto add = [&](const std::string& flag, const auto& value) {
    words.insert(words.end(), {"--" + flag, fmt::format("{}", value)});
  };
  if (group.task != Task::Measure) words.emplace_back(group.task == Task::Verify ? "verify" : "inspect");
  add("kernel", job.folder.empty() ? job.id.kernel : job.folder);
  const bool names_size = job.id.has_size() && group.files.values.empty();
  const Problem& problem = job.id.problem;
  const bool is_tensor = problem.segments.any() && problem.given_shape.makes(problem.n, problem.segments);
  if (problem.is_custom()) add("op", problem.custom.folder);
  for (const Axis& axis : axes()) {
    if (problem.is_custom() && (axis.key == "type" || axis.key == "op")) continue;
    if (is_tensor && (axis.key == "n" || axis.key == "segments")) continue;
    const bool overrides_file = axis.key == "segments" && is_npy(group.files.values);
    if (axis.read && (axis.shows_in(job.id) || overrides_file) && (axis.key != "n" || names_size))
      add(axis.flag(), axis.get(job.id));
  }
  if (is_tensor && !is_npy(group.files.values)) add("shape", format_dimensions(problem.given_shape.sizes));
  if (is_tensor) add("axis", problem.given_shape.axis);
  if (!group.files.values.empty()) add("input", group.files.values);
  if (!group.files.heads.empty()) add(name_of(problem.segments.by), group.files.heads);
  if (group.task != Task::Inspect) add("seed", group.seed);
  for (const auto& [name, value] : params) add("param", fmt::format("{}={}", name, value));
  Ceilings ceilings = settings.ceilings;
  for (const auto& [name, value] : group.ceilings) {
    ceilings[name] = std::min(ceilings.emplace(name, value).first->second, value);
  }
  for (const auto& [name, value] : ceilings) add("limit", fmt::format("{}={}", name, value));
  if (settings.python != Settings().python) add("python", settings.python);
  if (!settings.browser.empty()) add("browser", settings.browser);
  for (const std::string& macro : settings.defines) add("define", macro);
  for (const std::string& folder : settings.includes) add("include", folder);
  if (!settings.device.empty()) add("device", settings.device);
  if (group.task == Task::Verify && !group.search.pattern.empty()) add("pattern", group.search.pattern);
  if (group.task == Task::Verify && group.search.effort > 1) add("effort", group.search.effort);
  if (settings.repeat > 1) add("repeat", settings.repeat);
  if (settings.timeout_seconds != Settings().timeout_seconds) add("timeout", settings.timeout_seconds);
  if (settings.watchdog_seconds) add("watchdog", *settings.watchdog_seconds);
  if (settings.validate) words.emplace_back("--validate");
  if (settings.vary_n) words.emplace_back("--vary-n");
  return words;
}

}  // namespace scanbench
