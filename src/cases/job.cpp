#include "cases/job.h"

#include <algorithm>

#include "kernel/catalog.h"
#include "notation/quoting.h"

namespace scanbench {

Case case_of(const Kernel& kernel) {
  const bool is_built_in = std::ranges::count(built_in_kernels(), kernel.name, &Kernel::name) > 0;
  return {kernel.name, is_built_in ? "" : kernel.folder.string()};
}

Row blank_row(const Group& group, const Case& spec) {
  const Problem& problem = group.problem;
  Row row{fmt::format("{}/{}/{}/{}/{}/{}", spec.kernel, name_of(problem.type), name_of(problem.op),
                      name_of(problem.mode), name_of(group.cache), problem.n),
          spec.kernel, problem, group.cache, spec.choice.pinned};
  // Sorted: parameters are in upper case.
  for (const auto& [name, value] : spec.choice.pinned) row.name += fmt::format("/{}:{}", name, value);
  if (!group.input.empty()) row.name += "/input:" + std::filesystem::path(group.input).filename().string();
  if (spec.choice.subgroup_size != 0) row.name += fmt::format("/subgroup_size:{}", spec.choice.subgroup_size);
  return row;
}

std::string repeat_command(const Settings& settings, const Group& group, const Case& spec, const Params& params) {
  Names words{"scanbench"};
  const auto add = [&](const char* flag, const auto& value) {
    words.insert(words.end(), {flag, fmt::format("{}", value)});
  };
  if (group.task == Task::Verify) words.emplace_back("verify");
  add("--kernel", spec.folder.empty() ? spec.kernel : spec.folder);
  add("--type", name_of(group.problem.type));
  add("--op", name_of(group.problem.op));
  add("--mode", name_of(group.problem.mode));
  add("--cache", name_of(group.cache));
  if (!group.input.empty()) {
    add("--input", group.input);
  } else if (group.problem.n > 0) {
    add("--n", group.problem.n);
  }
  add("--seed", group.seed);
  for (const auto& [name, value] : params) add("--param", fmt::format("{}={}", name, value));
  if (spec.choice.subgroup_size != 0) add("--subgroup-size", spec.choice.subgroup_size);
  Ceilings ceilings = settings.ceilings;
  for (const auto& [name, value] : group.ceilings)
    ceilings[name] = std::min(ceilings.emplace(name, value).first->second, value);
  for (const auto& [name, value] : ceilings) add("--limit", fmt::format("{}={}", name, value));
  if (!settings.device.empty()) add("--device", settings.device);
  if (settings.repeat > 1) add("--repeat", settings.repeat);
  if (settings.timeout_seconds != Settings().timeout_seconds) add("--timeout", settings.timeout_seconds);
  if (settings.validate) words.emplace_back("--validate");
  return shell_command(words);
}

}  // namespace scanbench
