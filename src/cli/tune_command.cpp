// Shows `tune` as it goes, and gives its exit code.
#include "base/error.h"
#include "base/numbers.h"
#include "base/quoting.h"
#include "cli/commands.h"
#include "cli/progress.h"
#include "results/table.h"
#include "supervisor/tune_run.h"

namespace scanbench {
namespace {

constexpr const char* kLine = "{:<18} {:<6} {:<6} {:<9} {:>10} {:>11} {:>8} {:>7} {:>5}  {}\n";

std::string step_lines(const TuningStep& step) {
  std::string text;
  for (const CaseResult& row : step.dropped) {
    text += fmt::format("  dropped {}: {}\n", format_params(row.variant.params), in_brief(*row.failure()));
  }
  const CaseResult& row = step.winner;
  const Problem& problem = row.id.problem;
  const std::string axes = tuned_case(row.id).suffix();
  const std::string for_whom = axes.empty() ? "" : ", for " + axes.substr(1);
  const auto line = [&](const std::string& time, const std::string& of_copy, const std::string& gain,
                        const std::string& best) {
    return text + fmt::format(kLine, row.id.kernel, problem.type_name(), problem.op_name(), name_of(problem.mode),
                              format_size(problem.n), time, of_copy, gain, step.tried, best + for_whom);
  };
  if (row.failure() != nullptr) return line("-", "-", "-", in_brief(*row.failure()));
  return line(format_time(row.median_ns()), share_of_copy(*row.measured()),
              step.default_ns > 0 ? fmt::format("{:.2f}x", step.default_ns / row.median_ns()) : "-",
              format_params(row.variant.params));
}

}  // namespace

int tune_command(const Request& request) {
  TuneRun run(request);
  std::size_t steps = 0;
  for (const Track& track : run.tracks()) steps += track.groups.size();
  Progress progress(steps, static_cast<double>(steps), run.path() == "-");
  progress.print(heading(run.device(), Profile()));
  progress.print(
      fmt::format(kLine, "kernel", "type", "op", "mode", "n", "time", "of copy", "gain", "tried", "best parameters"));

  // Each size has an equal share of the budget, and a search may overrun it.
  const double step_seconds = request.budget_seconds / static_cast<double>(steps);
  double began_seconds = 0;
  bool failed = false;
  const bool tuned = run.run({[&](const Group& group) {
                                began_seconds = wall_seconds();
                                progress.begin(group.workload().kernel, 1, 1);
                              },
                              [&](const Activity& /*activity*/) {
                                const double seconds = wall_seconds() - began_seconds;
                                progress.tick("tuning", seconds / std::max(step_seconds, seconds + 1));
                              },
                              [&](const TuningStep& step) {
                                progress.print(step_lines(step));
                                failed |= step.winner.failed() || (request.strict && step.winner.unsupported());
                              }});

  if (!tuned && !failed) throw Error(kNothingRan, "every case is unsupported; change the cases, or the --device");
  if (tuned && run.path() != "-") {
    progress.print(fmt::format("\nUse it with: --profile {}\n", shell_command({run.path().string()})));
  }
  return failed ? kFailed : kPassed;
}

}  // namespace scanbench
