// Shows `ab` as it goes, and gives its exit code.
#include <algorithm>

#include "base/error.h"
#include "cli/commands.h"
#include "cli/progress.h"
#include "platform/streams.h"
#include "supervisor/ab_run.h"

namespace scanbench {
namespace {

bool is_scan(const Change& change) { return change.role != Role::Copy; }

bool neither_has_it(const Change& change) {
  return change.verdict == Verdict::Unmeasured && change.status == Status::Unsupported;
}

// A commit is bad if it is slower, or runs and fails. One that crashes or does not compile may hide either.
int bisect_code(const Comparison& comparison) {
  const auto is_bad = [](const Change& change) {
    const bool ran = change.status != Status::Crashed && change.status != Status::CompileError;
    return change.gates() && (change.verdict == Verdict::Slower || (change.verdict == Verdict::Failed && ran));
  };
  const auto is_good = [](const Change& change) {
    return !change.gates() || change.not_slower || neither_has_it(change);
  };
  if (std::ranges::any_of(comparison.changes, is_bad)) return kFailed;
  return std::ranges::all_of(comparison.changes, is_good) ? kPassed : kCannotTell;
}

int run_both_sides(const Request& request) {
  AbRun run(request);
  const double start_seconds = wall_seconds();
  Comparison comparison;
  {
    StatusLine status;
    std::string round;
    comparison = run.run({[&](std::size_t number, std::size_t undecided) {
                            round = fmt::format("round {}, {} undecided", number, undecided);
                          },
                          [&](const Activity& activity) {
                            const double spent = wall_seconds() - start_seconds;
                            status.show(spent / request.budget_seconds,
                                        fmt::format("{}, at most {:.0f} s left: {}", round,
                                                    std::max(0.0, request.budget_seconds - spent), activity.stage));
                          }});
  }
  print_bytes(format_comparison(comparison, request.format));

  const bool has_scans = std::ranges::any_of(comparison.changes, is_scan);
  if (std::ranges::all_of(comparison.changes, [&](const Change& change) {
        return neither_has_it(change) || (has_scans && !is_scan(change));
      })) {
    throw Error(kNothingRan, "no case ran on either side; change the cases, or the --device");
  }
  return request.bisect ? bisect_code(comparison) : comparison.exit_code();
}

}  // namespace

int ab_command(const Request& request) {
  try {
    return run_both_sides(request);
  } catch (const Error& error) {
    throw Error(request.bisect ? kCannotTell : error.exit_code, error.what());
  }
}

}  // namespace scanbench
