#include "reference/reference.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <vector>

#include "base/parallel.h"
#include "data/heads.h"
#include "problem/init.h"
#include "reference/chunked_reference.h"
#include "reference/rules.h"

namespace scanbench {
namespace {

constexpr double kNearMiss = 0x1p-7;  // bf16 rounds less than this.

template <typename Value>
Value value_at(const std::byte* values, std::size_t index) {
  Value value;
  std::memcpy(&value, values + index * sizeof value, sizeof value);
  return value;
}

template <typename Rule>
class ScanReference final : public ChunkedReference {
  using Value = typename Rule::Value;
  using State = typename Rule::State;

 public:
  ScanReference(const Problem& problem, const Data& data)
      : ChunkedReference(problem, data),
        prefixes_((chunks() + 1) * components_, Rule::start()),
        begun_at_(chunks() + 1) {
    const std::vector<std::byte> init = init_element(problem);
    for (std::size_t component = 0; component < components_; ++component) {
      inits_.push_back(fold(Rule::start(), init.data(), component, 0, init.empty() ? 0 : 1));
    }
    std::vector<std::uint64_t> totals(chunks());
    parallel_for(chunks(), [&](std::size_t chunk) { totals[chunk] = sum_up(chunk); });
    if (problem.mode == Mode::Reduce) set_outputs(totals);

    for (std::size_t next = 2; next <= chunks(); ++next) {
      if (begun_at_[next] > 0) continue;
      begun_at_[next] = begun_at_[next - 1];
      for (std::size_t i = next * components_; i < (next + 1) * components_; ++i) {
        prefixes_[i] = Rule::join(prefixes_[i - components_], prefixes_[i]);
      }
    }
  }

 private:
  // What a chunk holds of one segment.
  struct Run {
    std::size_t from;
    std::size_t to;
    bool begins;
    bool ends;
  };

  // An output that the rule refuses.
  struct Rejected {
    std::size_t index;  // In the part.
    std::size_t component;
    std::uint64_t step;
    std::uint64_t segment_step;
    Value expected;
    Value actual;
    Distance off;
  };

  [[nodiscard]] std::vector<Run> runs_of(std::uint64_t chunk) const {
    const std::size_t length = length_of(chunk);
    const bool is_last = chunk + 1 == chunks();
    std::vector<Run> runs{{0, length, false, is_last}};
    for (const std::size_t start : segment_starts(problem_, data_, chunk * chunk_, length + (is_last ? 0 : 1))) {
      if (start == 0) {
        runs[0].begins = true;
        continue;
      }
      runs.back().to = start;
      runs.back().ends = true;
      if (start < length) runs.push_back({start, length, true, is_last});
    }
    return runs;
  }

  State fold(State state, const std::byte* input, std::size_t component, std::size_t from, std::size_t to) const {
    for (std::size_t i = from; i < to; ++i)
      state = Rule::step(state, value_at<Value>(input, i * components_ + component));
    return state;
  }

  // Notes what the chunk hands on to the next. Returns how many segments end in it.
  std::uint64_t sum_up(std::size_t chunk) {
    const std::vector<Run> runs = runs_of(chunk);
    const Run& last = runs.back();
    const auto input = read_chunk(chunk, last.to);
    for (std::size_t component = 0; component < components_; ++component) {
      prefixes_[(chunk + 1) * components_ + component] =
          fold(last.begins ? inits_[component] : Rule::start(), input.data(), component, last.from, last.to);
    }
    if (last.begins) begun_at_[chunk + 1] = chunk * chunk_ + last.from;
    return runs.size() - (last.ends ? 0 : 1);
  }

  // Judges one component of the part's outputs from run `number` of its chunk. Returns the largest error.
  template <typename Reject>
  double judge(const Part& part, const std::byte* input, const Run& run, std::size_t number, std::size_t component,
               const Reject& reject) const {
    const bool reduces = problem_.mode == Mode::Reduce;
    const bool inclusive = problem_.mode != Mode::Exclusive;
    const std::size_t end = part.skipped + part.count;
    if (reduces && (number < part.skipped || number >= end)) return 0;
    const std::size_t from = reduces ? run.to - 1 : std::max(run.from, part.skipped);
    const std::size_t to = reduces ? run.to : std::min(run.to, end);
    if (from >= to) return 0;

    const std::uint64_t origin = part.chunk * chunk_;
    const std::uint64_t begun_at = run.begins ? origin + run.from : begun_at_[part.chunk];
    const std::size_t components = components_;
    State state = fold(run.begins ? inits_[component] : prefixes_[part.chunk * components + component], input,
                       component, run.from, from);
    Position at{static_cast<double>(origin + from - begun_at + (inclusive ? 1 : 0) + (problem_.init.empty() ? 0 : 1)),
                1 / static_cast<double>(part.tile), data_.rounds_at_random ? 0 : static_cast<double>(part.tile)};
    double max_error = 0;
    std::size_t index = (reduces ? number : from) - part.skipped;
    for (std::size_t i = from; i < to; ++i, ++index, ++at.count) {
      const auto value = value_at<Value>(input, i * components + component);
      const auto actual = value_at<Value>(part.at(index), component);
      if (inclusive) state = Rule::step(state, value);
      if (!Rule::accepts(state, actual, at, max_error)) [[unlikely]]
        reject(
            {index, component, origin + i, begun_at, Rule::expected(state), actual, Rule::distance(state, actual, at)});
      if (!inclusive) state = Rule::step(state, value);
    }
    return max_error;
  }

  [[nodiscard]] Findings check_part(const Part& part) const override {
    Findings findings;
    std::vector<bool> bad;
    const auto reject = [&](const Rejected& one) {
      if (bad.empty() || one.index < findings.first_bad) {
        findings.first_bad = one.index;
        findings.step = one.step;
        findings.segment_step = one.segment_step;
        findings.expected =
            show(one.expected) + (components_ > 1 ? fmt::format(" in component {}", one.component) : "");
        findings.actual = show(one.actual);
        if constexpr (std::is_floating_point_v<Value>) findings.is_out_of_range = !std::isnormal(one.actual);
      }
      const Distance& off = one.off;
      if (std::isfinite(off.error) && off.error <= kNearMiss * off.scale) ++findings.near_misses;
      if (off.allowed > 0) findings.worst_over_allowed = std::max(findings.worst_over_allowed, off.error / off.allowed);
      bad.resize(part.count);
      bad[one.index] = true;
    };
    const std::vector<Run> runs = runs_of(part.chunk);
    const auto input = read_chunk(part.chunk, length_of(part.chunk));
    for (std::size_t number = 0; number < runs.size(); ++number) {
      for (std::size_t component = 0; component < components_; ++component) {
        findings.max_error =
            std::max(findings.max_error, judge(part, input.data(), runs[number], number, component, reject));
      }
    }
    findings.bad_elements = std::count(bad.begin(), bad.end(), true);
    return findings;
  }

  const std::size_t components_ = bytes_ / sizeof(Value);
  std::vector<State> inits_;  // For each component.

  // Of the segment that is under way where a chunk begins: its state in each component, and its first step.
  std::vector<State> prefixes_;
  std::vector<std::uint64_t> begun_at_;
};

std::unique_ptr<Reference> make_segment_reference(const Problem& problem, const Data& data) {
  if (problem.mode == Mode::Select) return make_select_reference(problem, data);
  if (problem.is_custom()) return make_custom_reference(problem, data);
  return visit_rule(problem.type, problem.op, data.exact,
                    [&]<typename Rule>(Rule /*tag*/) -> std::unique_ptr<Reference> {
                      return std::make_unique<ScanReference<Rule>>(problem, data);
                    });
}

}  // namespace

std::unique_ptr<Reference> make_reference(const Problem& problem, const Data& data) {
  if (problem.element().converts()) return make_reference(widened(problem), widened_data(problem, data));
  if (problem.segments.has_columns()) return make_column_reference(problem, data);
  if (problem.segments.has_offsets() && problem.mode == Mode::Reduce)
    return with_empty_rows(make_segment_reference(problem, data), problem, data);
  return make_segment_reference(problem, data);
}

}  // namespace scanbench
