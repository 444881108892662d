#include "supervisor/subgroup_search.h"

#include <fmt/format.h>

#include <fmt/ranges.h>
#include <algorithm>
#include <map>

namespace scanbench {
namespace {

constexpr std::uint64_t kMostRepeatedBytes = std::uint64_t{16} << 20;

using BySize = std::map<std::uint32_t, CaseResult>;

bool has_status(const CaseResult& row, Status status) {
  return row.failure() != nullptr && row.failure()->status == status;
}

// A hang would cost the timeout at each size.
bool is_worth_other_sizes(const Group& group, const CaseResult& row) {
  if (row.id.role() != Role::Scan || row.id.subgroup_size != 0) return false;
  return has_status(row, Status::Wrong) || (group.task == Task::Verify && !row.failed());
}

class SubgroupSearch {
 public:
  SubgroupSearch(Supervisor& supervisor, const Group& group) : supervisor_(supervisor), group_(group) {}

  CaseResult judge(const Job& job, const CaseResult& own) {
    const std::uint32_t own_size =
        own.variant.subgroup_size != 0 ? own.variant.subgroup_size : supervisor_.device().limits.subgroup_size;
    BySize rows{{own_size, own}};
    const CaseResult* failed = own.failed() ? &rows.at(own_size) : nullptr;
    for (const std::uint32_t size : supervisor_.subgroup_sizes()) {
      if (size == own_size || !job.assumes.take_subgroups_of(size)) continue;
      // Where it fails as it did before, that is all there is to know.
      CaseResult row = failed != nullptr ? replay(*failed, size) : CaseResult();
      if (!row.failed()) row = search(job, size, own.unsupported());
      if (has_status(row, Status::Crashed) && driver_fails_at(supervisor_, size)) continue;
      const CaseResult& kept = rows[size] = std::move(row);
      if (failed == nullptr && kept.failed()) failed = &kept;
    }
    if (failed == nullptr) return passed(rows, own);
    // The sizes that came before the failure had other draws, and so may have missed it.
    for (auto& [size, row] : rows) {
      if (row.failure() == nullptr && !own.failed()) {
        if (CaseResult again = replay(*failed, size); again.failed()) row = std::move(again);
      }
    }
    return with_sizes(*failed, rows, own);
  }

 private:
  CaseResult run_at(Group group, std::uint32_t size) {
    group.jobs.at(0).id.subgroup_size = size;
    group.jobs[0].asked = false;
    return supervisor_.run(group).at(0);
  }

  CaseResult replay(const CaseResult& failed, std::uint32_t size) {
    const std::optional<Group>& trial = failed.failure()->trial;
    return trial ? run_at(*trial, size) : CaseResult();
  }

  CaseResult search(Job job, std::uint32_t size, bool is_first) {
    Group group = group_;
    group.task = Task::Verify;
    group.search.is_further_subgroup_size = !is_first;
    // A shorter array will do only if the case has run at its own size.
    const std::uint64_t most = kMostRepeatedBytes / job.id.problem.input_bytes();
    if (!is_first && job.id.problem.n > most) {
      job = job.resized(job.assumes.n.nearest(most / 4));
      job.id.input.clear();
      group.files = {};
    }
    group.jobs = {job};
    return run_at(group, size);
  }

  static CaseResult passed(const BySize& rows, CaseResult all) {
    for (const auto& [size, row] : rows) {
      if (row.failure() != nullptr) continue;
      if (all.failure() != nullptr) all = {all.id, row.variant, row.outcome};
      Verified other = *row.verified();
      std::erase_if(other.notes, [](const Warning& note) { return note.code.ends_with("_sizes"); });
      std::get<Verified>(all.outcome).merge(other);
    }
    return all;
  }

  static CaseResult with_sizes(const CaseResult& failed, const BySize& rows, const CaseResult& own) {
    std::set<std::uint32_t> wrong;
    std::set<std::uint32_t> right;
    for (const auto& [size, row] : rows) {
      if (!row.unsupported()) (row.failed() ? wrong : right).insert(size);
    }
    CaseResult all{own.id, failed.variant, failed.outcome};
    std::string& reason = std::get<Failed>(all.outcome).reason;
    if (!right.empty()) {
      reason += fmt::format(
          "\nWrong at {} lanes, right at {}. If it needs such subgroups by design, say so in its manifest: "
          "\"assumes\": {{ \"subgroup_sizes\": [{}] }}",
          in_a_list(wrong), in_a_list(right), fmt::join(right, ", "));
    } else if (wrong.size() > 1) {
      reason += fmt::format("\nWrong at {} lanes alike.", in_a_list(wrong));
    }
    return all;
  }

  Supervisor& supervisor_;
  const Group& group_;
};

}  // namespace

bool driver_fails_at(Supervisor& supervisor, std::uint32_t subgroup_size) {
  Job copy{.id = {kCopyBaseline, {.n = 1 << 16}, Cache::Warm}, .asked = false};
  copy.id.subgroup_size = subgroup_size;
  return supervisor.run({.task = Task::Verify, .jobs = {copy}, .search = {0}}).at(0).failed();
}

std::vector<CaseResult> run_at_every_subgroup_size(Supervisor& supervisor, const Group& group) {
  std::vector<CaseResult> rows = supervisor.run(group);
  if (group.search.effort == 0 || supervisor.subgroup_sizes().size() < 2) return rows;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (group.jobs[i].has_shaders && is_worth_other_sizes(group, rows[i]))
      rows[i] = SubgroupSearch(supervisor, group).judge(group.jobs[i], rows[i]);
  }
  return rows;
}

}  // namespace scanbench
