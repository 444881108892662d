#include "verify/check.h"

#include <algorithm>
#include <array>
#include <set>

#include "base/error.h"
#include "data/arrange.h"
#include "data/bounded.h"
#include "data/heads.h"
#include "data/random.h"
#include "kernel/role.h"
#include "reference/range.h"
#include "verify/edge_sizes.h"

namespace scanbench {
namespace {

constexpr double kQuickScanSeconds = 0.1;
constexpr std::uint64_t kQuickUploadBytes = std::uint64_t{16} << 20;
constexpr int kReplays = 4;
constexpr const char* kLosesNan = "this device does not promise to keep NaN (shaderSignedZeroInfNanPreserve)";

// A read past the input must change the answer, so these take turns at being great and small, in every type.
constexpr std::array<std::uint32_t, 4> kGarbage{0x7E5A5A5B, 0xFE5A5A5B, 0x815A5A5A, 0x015A5A5A};

std::string output_hash(const CaseRun& run) { return fmt::format("{:016x}", output_digest(run)); }

// An array library promises no bound on its rounding, so it is not wrong for missing ours. It still gets no time.
void excuse_peer(const CaseRun& run, const Problem& problem, const Data& data, const Findings& findings) {
  const auto widen = run.variant.params.find("WIDEN");
  const bool is_narrow = problem.element().is_narrow() && widen != run.variant.params.end() && widen->second == 0;
  if (!is_peer(run.job->id.kernel) || !problem.rounds() || (data.exact && !is_narrow)) return;
  throw Failure(Status::Unsupported,
                "it rounds more than scanbench's bounds allow, which the library does not promise to meet: at index {} "
                "it gives {}, and the reference {}{}",
                findings.first_bad, findings.actual, findings.expected,
                is_narrow ? ". The bounds assume an f32 accumulator, which WIDEN=1 gives it" : "");
}

}  // namespace

Data Checker::generated_data(std::uint64_t seed, bool is_real) const {
  Data data = ordinary_data(problem_, seed, is_real);
  const std::string& offsets = group_.order().files.heads;
  if (problem_.segments.rows > 0 && !offsets.empty()) data.heads = file_heads(offsets, problem_);
  return data;
}

Data Checker::fresh_data() const { return generated_data(group_.order().seed ^ std::uint64_t{checks_} << 40, false); }

void Checker::use(Data data, std::uint32_t number, std::string_view pattern) {
  if (checks_++ > 0) previous_ = arrays_.contents();
  pattern_ = pattern;
  is_input_ = false;
  // A NaN in both float types. It changes with each check, so an unwritten element cannot be right by chance twice.
  const std::uint32_t poison = (0x7FF5A000 + number % 0x1000) | number << 31;
  arrays_.use({std::move(data), kGarbage[number % kGarbage.size()], poison});
}

// Each case gets data that is as wide as its own bounds allow.
void Checker::check_fresh_data() {
  std::set<ValueBounds> all_bounds;
  for (const CaseRun* run : group_.live()) all_bounds.insert(run->job->assumes.values);
  for (const ValueBounds& bounds : all_bounds) {
    use(bounded(problem_, bounds, fresh_data()), checks_ + 1);
    check_all(false, [&](const CaseRun& run) { return run.job->assumes.values == bounds; });
  }
  exact_data_passed_ = true;
}

// All the cases are timed on this data, so it keeps to the bounds of them all.
void Checker::check_up_to_own_data() {
  if (!group_.order().files.values.empty()) return check_input_file();
  if (problem_.rounds()) check_fresh_data();
  ValueBounds bounds;
  for (const CaseRun* run : group_.live()) bounds = tighter(bounds, run->job->assumes.values);
  use(bounded(problem_, bounds, problem_.rounds() ? generated_data(group_.order().seed, true) : fresh_data()),
      checks_ + 1);
  check_all(true, [](const CaseRun& /*run*/) { return true; });
}

void Checker::check_input_file() {
  Data data = file_data(group_.order().files, problem_);
  if (problem_.segments.has_heads() && !data.heads) data.heads = generated_heads(problem_, group_.order().seed);
  for (CaseRun* run : group_.live()) {
    const Assumes of_values{.values = run->job->assumes.values};
    group_.attempt(*run, [&] {
      if (!run->runner->facts.keeps_nan && holds_nan(problem_, data))
        throw Failure(Status::Unsupported, "{} holds a NaN, and {}", group_.workload().input, kLosesNan);
      const std::string breach = breach_of(problem_, of_values.values, data);
      if (breach.empty()) return;
      throw Failure(Status::Unsupported, "its manifest assumes {}, and in {} {}", joined(of_values.in_words(), " and "),
                    group_.workload().input, breach);
    });
  }
  use(std::move(data), checks_ + 1);
  is_input_ = true;
  check_all(true, [](const CaseRun& /*run*/) { return true; });
}

void Checker::check_all(bool is_own, const std::function<bool(const CaseRun&)>& is_due) {
  group_.attempt_each([&](CaseRun& run) {
    run.data = is_input_                     ? ""
               : problem_.element().is_float ? "ordinary data, of both signs"
                                             : "ordinary data, over the type's whole range";
    run.pattern.clear();
    if (is_due(run)) check(run, is_own);
  });
  // A kernel that changed the input must not change the timing of the others.
  for (const CaseRun* run : is_own ? group_.live() : std::vector<CaseRun*>()) arrays_.load(*run);
}

void Checker::check_patterns(CaseRun& run, const PatternShare& share) {
  if (problem_.n > kMostPatternElements) return;
  const Group& order = group_.order();
  const ValueBounds& bounds = run.job->assumes.values;
  const std::vector<Pattern> patterns = patterns_for(problem_, tile_to_try(run.runner->facts.tile), run.job->assumes);
  const std::vector<Variation> chosen =
      variations_in(share, patterns, draw(order.seed, problem_.n), order.search.pattern);
  for (const auto& [index, number] : chosen) {
    const Stage stage(group_.announcer(), 1.0 / static_cast<double>(chosen.size()));
    const Pattern& pattern = patterns[index];
    if (pattern.name == kNanPattern && !run.runner->facts.keeps_nan) {
      run.verified.merge({.notes = {{"nan_not_checked", fmt::format("NaN was not tried: {}", kLosesNan)}}});
      continue;
    }
    run.data = pattern.description;
    run.pattern = fmt::format("{}:{}", pattern.name, number);
    use(bounded(problem_, bounds, pattern.make(number, order.seed)), static_cast<std::uint32_t>(1001 * index) + number,
        pattern.description);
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
    excuse_peer(run, problem_, arrays_.contents().data, findings);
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
  Data data = arrays_.contents().data;
  data.read = columns_as_rows(problem_, std::move(data.read));
  const bool is_forward_scan =
      problem_.mode != Mode::Reduce && problem_.direction == Direction::Forward && !problem_.segments.has_columns();
  const std::uint64_t count = is_forward_scan ? findings.first_bad + 1 : problem_.n;
  const Grouping grouping = findings.is_out_of_range ? Grouping::Any : Grouping::Neighbours;
  if (!is_input_ || !can_leave_range(problem_, data, count, grouping)) return;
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
                .tile = problem_.segments.has_columns() ? 0 : run.variant.tile,  // Those need not be contiguous.
                .piece = pieces.size() > 1 ? pieces[0].count : 0,
                .tiles_per_dispatch = run.runner->facts.tiles_per_dispatch,
                .input = is_input_ ? "" : short_input(problem_, arrays_.contents().data),
                .pattern = pattern_,
                .is_exact = arrays_.contents().data.exact,
                .is_unwritten = arrays_.holds_poison(run, findings.first_bad),
                .is_other_scan = arrays_.holds_other_scan(run)};
  if (may_have_looped_long(seen)) seen.loop_cap = run.runner->loop_cap();
  seen.exact_data_passed = exact_data_passed_;
  if (!replays) return seen;
  seen.replay = replay(run);
  if (seen.replay == Replay::Same) seen.passes_below = passing_bound(run);
  return seen;
}

// The widest of the usual bounds on totals within which the same scan passes, or 0.
std::uint64_t Checker::passing_bound(CaseRun& run) {
  const bool is_integer_sum = problem_.op == Op::Add && !problem_.element().is_float && problem_.mode != Mode::Select;
  if (!is_integer_sum || !problem_.init.empty() || is_input_ || !pattern_.empty() || group_.inherits_state() ||
      run.job->assumes.values.totals_below > 0 || run.last_scan_seconds > kQuickScanSeconds)
    return 0;
  const Contents failed = arrays_.contents();
  const auto passes = [&](std::uint64_t bound) {
    Data first_term = one_large_term(problem_, {bound}, 0);
    first_term.heads = failed.data.heads;
    return std::ranges::all_of(std::array{bounded(problem_, {bound}, failed.data), first_term}, [&](const Data& data) {
      arrays_.use({data, failed.garbage, failed.poison});
      arrays_.scan(run);
      return arrays_.check_output(run).bad_elements == 0;
    });
  };
  constexpr std::array kUsualBits{62, 32, 31, 30, 29, 28, 24};
  const int most = static_cast<int>(8 * problem_.output_bytes() / problem_.element().input.components);
  const bool is_small =
      problem_.n * problem_.input_bytes() <= kQuickUploadBytes && passes(std::uint64_t{1} << kUsualBits.back());
  const auto* bits = std::ranges::find_if(
      kUsualBits, [&](int each) { return is_small && each < most && passes(std::uint64_t{1} << each); });
  arrays_.use(failed);
  return bits == kUsualBits.end() ? 0 : std::uint64_t{1} << *bits;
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
