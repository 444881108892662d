#include "verify/check.h"

#include <algorithm>
#include <array>
#include <set>

#include "base/error.h"
#include "data/heads.h"
#include "reference/range.h"
#include "verify/edge_sizes.h"

namespace scanbench {
namespace {

constexpr double kQuickScanSeconds = 0.1;
constexpr std::uint64_t kQuickUploadBytes = std::uint64_t{16} << 20;
constexpr int kReplays = 4;

// A read past the input must change the answer, so these take turns at being great and small, in every type.
constexpr std::array<std::uint32_t, 4> kGarbage{0x7E5A5A5B, 0xFE5A5A5B, 0x815A5A5A, 0x015A5A5A};

std::string output_hash(const CaseRun& run) { return fmt::format("{:016x}", output_digest(run)); }

}  // namespace

Data Checker::fresh_data() const { return ordinary_data(problem_, group_.order().seed ^ std::uint64_t{checks_} << 40); }

void Checker::use(Data data, std::uint32_t number, std::string_view pattern) {
  if (checks_++ > 0) previous_ = arrays_.contents();
  pattern_ = pattern;
  // A NaN in both float types. It changes with each check, so an unwritten element cannot be right by chance twice.
  const std::uint32_t poison = (0x7FF5A000 + number % 0x1000) | number << 31;
  arrays_.use({std::move(data), kGarbage[number % kGarbage.size()], poison});
}

void Checker::check_fresh_data() { check_all(fresh_data(), false); }

void Checker::check_own_data() {
  const Group& order = group_.order();
  if (!order.files.values.empty()) {
    Data data = file_data(order.files, problem_);
    if (problem_.segments.head_bytes() > 0 && !data.heads) data.heads = generated_heads(problem_, order.seed);
    return check_all(std::move(data), true);
  }
  check_all(problem_.rounds() ? ordinary_data(problem_, order.seed, true) : fresh_data(), true);
}

void Checker::check_all(Data data, bool is_own) {
  use(std::move(data), checks_ + 1);
  group_.attempt_each([&](CaseRun& run) { check(run, is_own); });
  // A kernel that changed the input must not change the timing of the others.
  for (const CaseRun* run : group_.live()) arrays_.load(*run);
}

void Checker::check_patterns(CaseRun& run, Coverage coverage, std::string_view only) {
  std::vector<DataSet> sets = data_sets(problem_, tile_to_try(run.runner->facts.tile), group_.order().seed, coverage);
  std::erase_if(sets, [&](const DataSet& set) { return !only.empty() && set.pattern != only; });
  for (const DataSet& set : sets) {
    const Stage stage(group_.announcer(), 1.0 / static_cast<double>(sets.size()));
    use(set.make(), set.number, set.pattern);
    check(run, false);
  }
}

void Checker::check(CaseRun& run, bool is_own) {
  arrays_.scan(run);
  arrays_.check_input(run);
  run.runner->check_health();
  const std::string& save_path = group_.worker().settings.save_output;
  if (is_own && run.job->asked && !save_path.empty()) arrays_.save_output(run, save_path);

  const Findings findings = arrays_.check_output(run);
  if (findings.bad_elements > 0) {
    if (!run.runner->facts.copies) require_range(findings);
    symptoms_ = examine(run, findings);
    throw Failure(Status::Wrong, "{}", describe(*symptoms_));
  }
  arrays_.check_count(run);
  arrays_.check_output_guards(run);

  if (is_own && problem_.element().is_float && !run.runner->facts.copies) {
    run.verified.max_error = findings.max_error;
    run.verified.output_hash = output_hash(run);
  }
}

// Only once an output differs: products that fade to zero, say, have one answer in practice.
void Checker::require_range(const Findings& findings) const {
  const Data& data = arrays_.contents().data;
  const bool is_forward_scan = problem_.mode != Mode::Reduce && problem_.direction == Direction::Forward;
  const std::uint64_t count = is_forward_scan ? findings.first_bad + 1 : problem_.n;
  const Grouping grouping = findings.is_out_of_range ? Grouping::Any : Grouping::Neighbours;
  if (data.is_generated || !can_leave_range(problem_, data, count, grouping)) return;
  throw usage_error(
      "partial results of {} leave the range of {} under {}, so the answer depends on the grouping: at index {} one "
      "gives {}, and another {}. Scale the data, or use a wider type",
      group_.workload().input, name_of(problem_.type), name_of(problem_.op), findings.first_bad, findings.expected,
      findings.actual);
}

Symptoms Checker::examine(CaseRun& run, const Findings& findings) {
  const auto& pieces = run.runner->arrays().pieces;
  Symptoms seen{.problem = problem_,
                .findings = findings,
                .outputs = arrays_.outputs(run),
                .tile = run.variant.tile,
                .piece = pieces.size() > 1 ? pieces[0].count : 0,
                .tiles_per_dispatch = run.runner->facts.tiles_per_dispatch,
                .pattern = pattern_,
                .is_exact = arrays_.contents().data.exact,
                .is_unwritten = arrays_.holds_poison(run, findings.first_bad),
                .is_other_scan = arrays_.holds_other_scan(run)};
  if (may_have_looped_long(seen)) seen.loop_cap = run.runner->loop_cap();
  if (replays) seen.replay = replay(run);
  return seen;
}

// Stale state is right on a second scan of the same data, just as a race may be. So each replay begins with the scan
// before the failed one, where that is quick.
Replay Checker::replay(CaseRun& run) {
  const Contents failed = arrays_.contents();
  const bool is_small = problem_.n * problem_.input_bytes() <= kQuickUploadBytes;
  std::set<std::uint64_t> digests{output_digest(run)};
  const int count = run.last_scan_seconds < kQuickScanSeconds ? kReplays : 1;
  for (int i = 0; i < count && !group_.inherits_state(); ++i) {
    if (previous_ && is_small) {
      arrays_.use(*previous_);
      arrays_.scan(run);
      arrays_.use(failed);
    }
    arrays_.scan(run);
    digests.insert(output_digest(run));
  }
  bool is_right_afresh = false;
  if (previous_ || group_.inherits_state()) {
    group_.renew(run);
    arrays_.use(failed);  // A new runner may have new arrays.
    arrays_.scan(run);
    is_right_afresh = digests.insert(output_digest(run)).second && arrays_.check_output(run).bad_elements == 0;
  }
  arrays_.use(failed);  // The replays may have changed the input of the others.
  if (is_right_afresh) return Replay::RightAfresh;
  return digests.size() > 1 ? Replay::Varies : Replay::Same;
}

void Checker::check_reproducibility(std::uint32_t scans) {
  for (CaseRun* run : group_.live()) {
    if (run->verified.output_hash.empty()) continue;
    group_.attempt(*run, [&] {
      bool same = true;
      for (std::uint32_t i = 0; i < scans && same; ++i) {
        arrays_.scan(*run);
        same = output_hash(*run) == run->verified.output_hash;
      }
      run->verified.reproducible = same;
    });
  }
}

}  // namespace scanbench
