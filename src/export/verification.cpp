#include "export/verification.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "base/quoting.h"
#include "problem/failure.h"
#include "supervisor/subgroup_search.h"

namespace scanbench {
namespace {

constexpr std::uint64_t kIndirectBytes = 1'600'000;  // Of the longest indirect scan.
constexpr std::uint64_t kTilesOfShortCheck = 12;

std::string describe(const Build& build) {
  const std::string size = build.subgroup_size == 0 ? "any size" : std::to_string(build.subgroup_size);
  return fmt::format("subgroups of {}{}", size, build.int64_atomics ? " with 64-bit atomics" : "");
}

struct Check {
  Supervisor& supervisor;
  Problem problem;
  Group group;
  bool sanitizes;  // As the kernel that it comes from would be.
  Verified verified;
  std::string refusal;

  // `n` is the longest count in a buffer, or kEdgeSizes for counts from the host. False if this device cannot run the
  // build. Throws a Failure if it is wrong.
  bool passes(const Build& build, std::uint64_t n) {
    const Limits& limits = supervisor.device().limits;
    if (build.int64_atomics && (limits.int64 == 0 || limits.int64_atomics == 0)) return false;
    if (build.subgroup_size != 0 && !supervisor.subgroup_sizes().contains(build.subgroup_size)) return false;
    Case& id = group.jobs[0].id;
    id.subgroup_size = build.subgroup_size;
    id.params = {{"INDIRECT", n != kEdgeSizes ? 1 : 0}, {"FROM_GLSL", 0}};
    id.problem = resized(problem, n);
    group.ceilings = {{"int64_atomics", build.int64_atomics ? 1 : 0}};
    group.jobs[0].sanitizes = sanitizes && n != kEdgeSizes;  // Once for each build.
    // A grid that the longer scans outgrow, so that the schedule must split their passes.
    if (n != kEdgeSizes) group.ceilings["workgroups"] = 1 + n / build.tiling.tile * 2 / 3;

    const CaseResult row = supervisor.run(group).at(0);
    if (row.failure() != nullptr) refusal = row.failure()->reason;
    if (row.failed() && row.failure()->status == Status::Crashed && driver_fails_at(supervisor, build.subgroup_size))
      return false;
    if (row.failed()) throw Failure(row.failure()->status, "with {}: {}", describe(build), refusal);
    if (!row.unsupported()) verified.merge(*row.verified());
    return !row.unsupported();
  }
};

}  // namespace

std::string verify_export(Supervisor& supervisor, const Subject& subject, const std::vector<Build>& builds,
                          const std::filesystem::path& folder, const Group& original,
                          const std::function<void(const std::string&)>& say) {
  Check check{
      supervisor, subject.problem, {.task = Task::Verify, .seed = original.seed}, original.jobs.at(0).sanitizes};
  check.group.jobs = {{{folder.filename().string(), subject.problem, Cache::Warm}, folder.string()}};
  check.group.jobs[0].assumes.propagates_nan = subject.kernel.assumes.propagates_nan;
  const std::uint64_t longest = kIndirectBytes / subject.problem.output_bytes();
  const auto is_own = [&](const Build& build) {
    return build.subgroup_size == 0 || build.subgroup_size == subject.variant.subgroup_size;
  };
  Names passed;
  for (const Build& build : builds) {
    if (is_own(build) && check.passes(build, longest) && (!passed.empty() || check.passes(build, kEdgeSizes)))
      say("Verified " + passed.emplace_back(describe(build)));
  }
  if (passed.empty()) throw Failure(Status::Unsupported, "{}", check.refusal);

  // A CPU driver is slow, so there each other size gets a short check of one build.
  const bool is_short = supervisor.device().is_cpu();
  if (is_short) check.group.search.effort = 0;
  std::set<std::uint32_t> not_run;
  for (const Build& build : builds) {
    if (!is_own(build)) not_run.insert(build.subgroup_size);
  }
  for (const Build& build : builds) {
    if (is_own(build) || (is_short && !not_run.contains(build.subgroup_size))) continue;
    if (!check.passes(build, is_short ? std::min(longest, kTilesOfShortCheck * build.tiling.tile) : longest)) continue;
    not_run.erase(build.subgroup_size);
    say("Verified " + passed.emplace_back(describe(build)));
  }
  if (!not_run.empty())
    say(fmt::format("Compiled, but not run on this device: subgroups of {}", fmt::join(not_run, ", ")));

  return fmt::format(
      "This export was verified on {}: {}. The builds that ran are those for {}. The largest counts ran in the first "
      "of them.",
      in_markdown(supervisor.device().name), check.verified.coverage.in_words(), joined(passed, "; "));
}

Error refusal_to_export(const Failure& failure, const std::string& kernel, const Names& check) {
  if (failure.status == Status::Unsupported)
    return {kNothingRan, fmt::format("{} cannot be exported: {}", kernel, failure.what())};
  return {kFailed, fmt::format("nothing was written, because the export is not right: {}\nCheck the kernel with: {}",
                               failure.what(), shell_command(check))};
}

}  // namespace scanbench
