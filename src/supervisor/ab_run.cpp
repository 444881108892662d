#include "supervisor/ab_run.h"

#include <algorithm>

#include "base/error.h"
#include "base/hash.h"
#include "base/text_file.h"
#include "results/privacy.h"
#include "supervisor/driver_libraries.h"
#include "supervisor/sweep_run.h"
#include "supervisor/worker_environment.h"

namespace scanbench {
namespace {

struct BudgetSpent {};

constexpr std::size_t kRoundsForCpu = 3;  // It never fails a gate, so it need not be decided.

std::size_t count_jobs(const std::vector<Group>& groups) {
  std::size_t count = 0;
  for (const Group& group : groups) count += group.jobs.size();
  return count;
}

// Two drivers may call one card by different names, but one that fails to load must not be replaced by a CPU's.
Names warnings_about(const Provenance& a, const Provenance& b, bool force) {
  if (!force && (a.device.vendor_id != b.device.vendor_id || a.device.device_id != b.device.device_id)) {
    throw usage_error("side a runs on {}, and side b on {}; add --force to compare all the same", a.device.name,
                      b.device.name);
  }
  Names warnings;
  for (const Difference& difference : differences(a, b)) {
    if (!difference.is_in({Aspect::Driver, Aspect::Sweep, Aspect::Variables})) warnings.push_back(describe(difference));
  }
  return warnings;
}

// A result file hides the values of variables that are no driver settings, so the user's cache keeps their hash.
void keep_hidden_values(const std::filesystem::path& file, const Environment& variables, bool resumes) {
  Names hidden;
  for (const auto& [name, value] : variables) {
    if (!is_driver_setting(name)) hidden.insert(hidden.end(), {name, value});
  }
  if (hidden.empty()) return;
  const std::string hash = hash_text(joined(hidden, "\n"));
  const auto kept = cache_folder() / "ab" / hash_text(weakly_canonical(absolute(file)).string());
  if (resumes && exists(file) && !(exists(kept) && read_file(kept, kMaxConfigBytes) == hash)) {
    throw usage_error(
        "--resume: {} was begun elsewhere, or with another value of {}. To start again, give --force instead",
        file.string(), hidden[0]);
  }
  if (!cache_folder().empty()) write_file(kept, hash);
}

}  // namespace

const CaseResult* AbRun::Side::row_of(const Job& job) const {
  const auto row = rows.find(job.id.name());
  return row == rows.end() ? nullptr : &row->second;
}

AbRun::Side AbRun::make_side(const std::string& name, const Environment& variables, double extra_load) const {
  if (request_.out == "-") throw usage_error("ab writes two files, so its --out is a folder");
  Settings settings = request_.settings;
  settings.extra_load = extra_load;
  const std::filesystem::path file = request_.out.empty() ? "" : request_.out / (name + ".json");
  if (!file.empty()) keep_hidden_values(file, variables, request_.resume);
  return {name, settings, variables, store_for(request_, file)};
}

void AbRun::start(const Side& side, std::optional<Supervisor>& supervisor) {
  in_context("side " + side.name, [&] { supervisor.emplace(side.settings, side.variables); });
}

AbRun::AbRun(const Request& request)
    : request_(request),
      deadline_(wall_seconds() + request.budget_seconds),
      groups_(expand(request.sweep)),
      sides_{make_side("a", request.variables_a, 0), make_side("b", request.variables_b, request.extra_load)} {
  if (!request.force)
    require_different_drivers(worker_environment(request.variables_a), worker_environment(request.variables_b));
  const std::size_t cases = count_jobs(shard_of(groups_, request.shard, request.shards));
  criteria_ = criteria_for_rounds(request.threshold, std::max<std::size_t>(1, cases));
  std::optional<Profile> profile;  // One for both sides, so that they run the same code.
  for (Side& side : sides_) {
    std::optional<Supervisor> supervisor;
    start(side, supervisor);
    if (!profile) profile = profile_for(request, supervisor->device());
    side.provenance = provenance_of(request, groups_, *supervisor, *profile, side.variables);
    side.provenance.criteria = AbCriteria{criteria_.threshold, criteria_.cases};
    side.provenance.label = trimmed(request.label + " " + side.name);
    for (const CaseResult& row : side.store.begin(side.provenance)) side.rows[row.id.name()] = row;
  }
  warnings_ = warnings_about(sides_[0].provenance, sides_[1].provenance, request.force);
  for (const auto& what : left_out(request.sweep)) warnings_.push_back("left out, " + what);
  if (request.extra_load > 0)
    warnings_.push_back(fmt::format("side b has an --extra-load of {:g}%", 100 * request.extra_load));
  groups_ = shard_of(std::move(groups_), request.shard, request.shards);
  for (Group& group : groups_) apply_profile(*profile, group);
}

Change AbRun::change_of(const Job& job) const {
  const CaseResult* a = sides_[0].row_of(job);
  const CaseResult* b = sides_[1].row_of(job);
  if (a != nullptr && b != nullptr) return judge(a, b, criteria_);
  return {
      .name = job.id.name(), .verdict = Verdict::Inconclusive, .note = "it did not get to run", .role = job.id.role()};
}

// A bisection asks only whether anything is slower.
std::vector<Group> AbRun::undecided_groups() const {
  bool found_slower = false;
  std::vector<Group> groups = groups_;
  for (Group& group : groups) {
    std::erase_if(group.jobs, [&](const Job& job) {
      const Change change = change_of(job);
      found_slower |= change.counts_against() && change.verdict == Verdict::Slower;
      const bool has_enough =
          change.gates() ? request_.bisect && change.not_slower : change.processes >= 2 * kRoundsForCpu;
      return change.verdict != Verdict::Inconclusive || has_enough;
    });
  }
  std::erase_if(groups, [&](const Group& group) { return group.jobs.empty() || (request_.bisect && found_slower); });
  return groups;
}

void AbRun::take_turn(Side& side, const std::vector<Group>& groups, const Watcher& watcher) {
  const auto keep_to_budget = [&] {
    if (wall_seconds() > deadline_) throw BudgetSpent();
  };
  keep_to_budget();
  std::optional<Supervisor> supervisor;
  start(side, supervisor);
  supervisor->on_tick = [&](const Activity& activity) {
    keep_to_budget();
    watcher.on_tick(activity);
  };
  for (Group group : groups) {
    for (Job& job : group.jobs) job.screened = side.row_of(job) != nullptr;
    for (const CaseResult& row : supervisor->run(group)) {
      const auto [all, is_first] = side.rows.emplace(row.id.name(), row);
      if (!is_first) add_repeat(all->second, row);
    }
  }
}

Comparison AbRun::run(const Watcher& watcher) {
  try {
    std::size_t round = 0;
    for (auto groups = undecided_groups(); !groups.empty(); groups = undecided_groups(), ++round) {
      watcher.on_round(round + 1, count_jobs(groups));
      for (const std::size_t turn : {round, round + 1}) take_turn(sides_.at(turn % 2), groups, watcher);
    }
  } catch (const BudgetSpent&) {
    warnings_.push_back(fmt::format("the --budget of {} s ran out", request_.budget_seconds));
  } catch (...) {
    save(false);
    throw;
  }
  save(true);
  return comparison();
}

void AbRun::save(bool ended) {
  for (Side& side : sides_) {
    for (const Group& group : groups_) {
      std::vector<CaseResult> rows;
      bool asked = false;
      for (const Job& job : group.jobs) {
        const CaseResult* row = side.row_of(job);
        if (row == nullptr) continue;
        rows.push_back(*row);
        asked |= job.asked && !row->unsupported();
      }
      set_fractions_of_copy(rows);
      for (const CaseResult& row : rows) side.store.add(row, asked);
    }
    side.store.finish(ended && side.rows.size() == count_jobs(groups_));
  }
}

Comparison AbRun::comparison() const {
  const auto title = [](const Side& side) {
    std::string text = side.provenance.title();
    for (const auto& [name, value] : public_variables(side.variables, side.variables))
      text += fmt::format(", {}={}", name, value);
    return text;
  };
  Comparison result{title(sides_[0]), title(sides_[1]), request_.threshold, request_.strict, warnings_};
  Names copies;
  for (const Group& group : groups_) {
    for (const Job& job : group.jobs) {
      result.changes.push_back(change_of(job));
      result.changes.back().note = public_text(result.changes.back().note, job.id.kernel, {job.folder});
      copies.push_back(job.id.its_copy().name());
    }
  }
  put_in_context(result.changes, copies);
  return result;
}

}  // namespace scanbench
