// Shows a timing run or `verify` as it goes, and gives its exit code.
#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/lists.h"
#include "base/numbers.h"
#include "cli/commands.h"
#include "cli/progress.h"
#include "results/overview.h"
#include "results/table.h"
#include "supervisor/sweep_run.h"

namespace scanbench {
namespace {

// Counts the cases that the user asked for. A copy that was not asked for counts only if it fails.
class Tally {
 public:
  explicit Tally(const Request& request)
      : strict_(request.strict),
        copy_was_asked_(std::ranges::count(request.sweep.kernels, kCopyBaseline, &Kernel::name) > 0) {}

  void add(const CaseResult& row) {
    if (const Measured* measured = row.measured()) {
      for (const auto& warning : measured->warnings) warnings_.emplace(warning.code, warning.message);
    }
    if (row.id.role() == Role::Copy && !copy_was_asked_ && !row.failed()) return;
    ++(row.failed() ? failed_ : row.unsupported() ? unsupported_ : passed_);
    if (row.unsupported()) last_unsupported_ = row.failure()->reason;
  }

  [[nodiscard]] std::string summary() const {
    std::string text = "\n";
    for (const auto& [code, message] : warnings_) text += fmt::format("[{}] {}\n", code, message);
    return text + fmt::format("{} verified, {} failed, {} unsupported\n", passed_, failed_, unsupported_);
  }

  [[nodiscard]] int exit_code() const {
    if (failed_ > 0 || (strict_ && unsupported_ > 0)) return kFailed;
    if (passed_ > 0 || unsupported_ == 0) return kPassed;
    throw Error(kNothingRan,
                "every case is unsupported; change the cases, or the --device. The last: " + last_unsupported_);
  }

 private:
  bool strict_;
  bool copy_was_asked_;
  std::size_t passed_ = 0, failed_ = 0, unsupported_ = 0;
  std::string last_unsupported_;
  std::map<std::string, std::string> warnings_;  // The first message of each code.
};

std::string describe(const Case& workload) {
  const Problem& problem = workload.problem;
  return fmt::format("{} {} {} {}", problem.type_name(), problem.op_name(), name_of(problem.mode),
                     workload.has_size() ? format_size(problem.n) : "at edge-case sizes");
}

// A group has several where listed workloads share cases.
std::string titles_of(const Group& group) {
  Names titles;
  for (const Job& job : group.jobs) add_once(titles, job.id.title);
  return joined(titles, "; ");
}

}  // namespace

int run_command(const Request& request, std::optional<Supervisor> started) {
  SweepRun run(request, std::move(started));
  Table table(request.sweep.task == Task::Measure);
  Tally tally(request);
  std::size_t cases = 0;
  double effort = 0;
  for (const Group& group : run.groups_to_run()) {
    for (const Job& job : group.jobs) table.fit(job.id);
    cases += group.jobs.size();
    effort += effort_of(group, run.device());
  }
  std::vector<CaseResult> failed_earlier;
  for (const CaseResult& row : run.resumed_rows()) {
    tally.add(row);
    if (row.failed()) table.fit(failed_earlier.emplace_back(row).id);
  }

  Progress progress(cases, effort, request.out == "-");
  progress.print(heading(run.device(), run.profile()));
  for (const auto& what : left_out(request.sweep)) progress.print("Left out, " + what + "\n\n");
  if (request.resume) progress.print(fmt::format("Resuming after {} finished cases.\n", run.resumed_rows().size()));
  progress.print(table.header() + table.lines(failed_earlier));
  std::string title;
  const bool has_overview = request.sweep.task == Task::Measure && !request.sweep.listed.empty();
  std::vector<CaseResult> all_rows = has_overview ? run.resumed_rows() : std::vector<CaseResult>();
  try {
    run.run({[&](const Group& group) {
               const std::string next = titles_of(group);
               if (std::exchange(title, next) != next) progress.print("\n" + next + "\n");
               progress.begin(describe(group.workload()), group.jobs.size(), effort_of(group, run.device()));
             },
             [&](const Activity& activity) { progress.tick(activity.stage, activity.done); },
             [&](const std::vector<CaseResult>& rows) {
               progress.print(table.lines(rows));
               for (const CaseResult& row : rows) tally.add(row);
               if (has_overview) all_rows.insert(all_rows.end(), rows.begin(), rows.end());
             }});
  } catch (...) {
    progress.print("\n" + run.store().whereabouts());
    throw;
  }
  progress.print(overview(all_rows) + tally.summary() + run.store().whereabouts());
  return tally.exit_code();
}

}  // namespace scanbench
