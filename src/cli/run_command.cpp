// A timing run or `verify`: sweep -> groups -> worker -> rows -> table and result file.
#include <algorithm>
#include <set>

#include "cli/commands.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "kernel/catalog.h"
#include "notation/numbers.h"
#include "notation/quoting.h"
#include "results/table.h"
#include "supervisor/supervisor.h"

namespace scanbench {
namespace {

// Counts the cases that the user asked for. A copy that was not asked for counts only if it fails.
class Tally {
 public:
  explicit Tally(const Request& request)
      : strict_(request.strict),
        copy_was_asked_(std::ranges::count(request.sweep.kernels, kCopyBaseline, &Kernel::name) > 0) {}

  void add(const Row& row) {
    for (const auto& warning : row.warnings) warnings_.emplace(warning.code, warning.message);
    if (row.kernel == kCopyBaseline && !copy_was_asked_ && !row.failed()) return;
    if (row.failed()) {
      ++failed_;
    } else if (row.status) {
      ++unsupported_;
      last_unsupported_ = row.reason;
    } else {
      ++passed_;
    }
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

std::size_t count_cases(const std::vector<Group>& groups) {
  return groups.empty() ? 0 : groups.size() * groups[0].cases.size();
}

std::string describe(const Group& group) {
  const Problem& problem = group.problem;
  return fmt::format("{} {} {}, {}", name_of(problem.type), name_of(problem.op), name_of(problem.mode),
                     problem.n == 0 ? "awkward sizes" : "n = " + format_size(problem.n));
}

// Or a user could believe that an operator was checked.
std::string left_out(const Sweep& sweep) {
  Names unused;
  for (const Op op : sweep.ops) {
    if (std::ranges::none_of(sweep.types, [&](Type type) { return goes_with(type, op); }))
      unused.push_back(name_of(op));
  }
  return unused.empty() ? "" : fmt::format("Left out, for want of a --type that goes with it: {}\n\n", joined(unused));
}

// Drops the groups that are whole in `earlier`, and returns their rows.
std::vector<Row> take_finished(std::vector<Group>& groups, const Results& earlier) {
  std::map<std::string, const Row*> by_name;
  for (const auto& row : earlier.rows) by_name[row.name] = &row;
  std::vector<Row> rows;
  std::erase_if(groups, [&](const Group& group) {
    const auto has_row = [&](const Case& spec) { return by_name.contains(blank_row(group, spec).name); };
    if (!std::ranges::all_of(group.cases, has_row)) return false;
    for (const auto& spec : group.cases) rows.push_back(*by_name[blank_row(group, spec).name]);
    return true;
  });
  return rows;
}

Table table_for(const std::vector<Group>& groups, Task task) {
  Table table(task == Task::Measure);
  for (const auto& group : groups) {
    for (const auto& spec : group.cases) table.fit(blank_row(group, spec));
  }
  return table;
}

}  // namespace

int run_command(const Request& request) {
  std::vector<Group> groups = expand(request.sweep);
  const std::string hash = sweep_hash(groups, request.settings);
  groups = shard_of(std::move(groups), request.shard, request.shards);
  prepare_saved_output(request, groups);
  const std::optional<Results> earlier = earlier_results(request);
  const auto path = request.out.empty() && request.sweep.task == Task::Measure ? default_path("run") : request.out;
  const bool has_file = !path.empty() && path != "-";

  Supervisor supervisor(request.settings);
  const Profile profile = request.profile ? *request.profile : shipped_profile(supervisor.device());
  const Json context = make_context(request, supervisor.device(), profile, hash);
  if (earlier) require_same_run(request, *earlier, context);

  ResultFile file(path, earlier ? earlier->context : context);
  Tally tally(request);
  Progress progress(count_cases(groups), path == "-");
  std::size_t done = 0;
  const auto record = [&](const std::vector<Row>& rows) {
    for (const auto& row : rows) {
      file.add(row);
      tally.add(row);
    }
    done += rows.size();
    file.save_if_due();
  };
  const Table table = table_for(groups, request.sweep.task);
  std::vector<Row> finished = earlier ? take_finished(groups, *earlier) : std::vector<Row>();
  record(finished);

  progress.print(heading(supervisor.device(), profile) + left_out(request.sweep));
  if (earlier) progress.print(fmt::format("Resuming after {} finished cases.\n", done));
  std::erase_if(finished, [](const Row& row) { return !row.failed(); });
  progress.print(table.header() + table.lines(finished));
  supervisor.on_tick = [&] {
    progress.tick();
    file.save_if_due();
  };
  try {
    for (auto& group : groups) {
      progress.begin(done, describe(group));
      apply_profile(profile, group);
      const std::vector<Row> rows = supervisor.run(std::move(group));
      progress.print(table.lines(rows));
      record(rows);
    }
  } catch (...) {
    if (has_file)
      progress.print(fmt::format("\nStopped. To continue, add: --out {} --resume\n", shell_command({path.string()})));
    file.finish(false);
    throw;
  }
  file.finish(true);
  progress.print(tally.summary() + (has_file ? fmt::format("Results: {}\n", path.string()) : ""));
  return tally.exit_code();
}

}  // namespace scanbench
