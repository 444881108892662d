#include "scan/reference.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <vector>

#include "scan/parallel.h"
#include "scan/rules.h"

namespace scanbench {
namespace {

constexpr double kNearMiss = 0x1p-7;  // bf16 rounds less than this.

template <typename Value>
Value value_at(const std::byte* values, std::size_t index) {
  Value value;
  std::memcpy(&value, values + index * sizeof value, sizeof value);
  return value;
}

// Cuts the array into chunks, and a batch of output into its parts within them.
class ChunkedReference : public Reference {
 public:
  ChunkedReference(const Problem& problem, Data data)
      : problem_(problem), bytes_(problem.element_bytes()), chunk_(kChunkBytes / bytes_), data_(std::move(data)) {}

  [[nodiscard]] Findings check(std::uint64_t first, std::span<const std::byte> output,
                               std::uint64_t tile) const override {
    const std::uint64_t end = first + output.size() / bytes_;
    std::vector<Findings> parts((end + chunk_ - 1) / chunk_ - first / chunk_);
    parallel_for(parts.size(), [&](std::size_t index) {
      const std::uint64_t chunk = first / chunk_ + index;
      const std::uint64_t from = std::max(first, chunk * chunk_);
      const std::uint64_t to = std::min(end, (chunk + 1) * chunk_);
      parts[index] = check_part({chunk, from - chunk * chunk_, to - from, &output[(from - first) * bytes_], tile});
    });
    Findings all;
    for (const auto& part : parts) all.add(part);
    return all;
  }

 protected:
  struct Part {
    std::uint64_t chunk;
    std::size_t skipped;  // Elements of the chunk before the part.
    std::size_t count;
    const std::byte* output;
    std::uint64_t tile;
  };

  [[nodiscard]] virtual Findings check_part(const Part& part) const = 0;

  // Valid until this thread's next call.
  [[nodiscard]] const std::byte* read_chunk(std::uint64_t chunk, std::size_t count) const {
    thread_local std::vector<std::byte> buffer(kChunkBytes);
    data_.read(chunk * chunk_, std::span(buffer).first(count * bytes_));
    return buffer.data();
  }

  const Problem problem_;
  const std::size_t bytes_;
  const std::size_t chunk_;
  const Data data_;
};

template <typename Rule>
class ScanReference final : public ChunkedReference {
  using Value = typename Rule::Value;
  using State = typename Rule::State;

 public:
  ScanReference(const Problem& problem, const Data& data) : ChunkedReference(problem, data) {
    const std::size_t chunks = (problem.n + chunk_ - 1) / chunk_;
    prefixes_.resize((chunks + 1) * lanes_, Rule::start());
    parallel_for(chunks, [&](std::size_t chunk) {
      const std::size_t count = std::min<std::uint64_t>(chunk_, problem.n - chunk * chunk_);
      const std::byte* input = read_chunk(chunk, count);
      for (std::size_t lane = 0; lane < lanes_; ++lane) {
        prefixes_[(chunk + 1) * lanes_ + lane] = fold(Rule::start(), input, lane, count);
      }
    });
    for (std::size_t i = lanes_; i < prefixes_.size(); ++i)
      prefixes_[i] = Rule::join(prefixes_[i - lanes_], prefixes_[i]);
  }

 private:
  State fold(State state, const std::byte* input, std::size_t lane, std::size_t count) const {
    for (std::size_t i = 0; i < count; ++i) state = Rule::step(state, value_at<Value>(input, i * lanes_ + lane));
    return state;
  }

  // Calls reject(i, lane, expected, actual, distance) for each output that the rule refuses. Returns the largest error.
  template <typename Reject>
  double judge(const Part& part, Reject reject) const {
    const bool reduces = problem_.mode == Mode::Reduce;
    const bool inclusive = problem_.mode == Mode::Inclusive;
    const std::byte* input = read_chunk(part.chunk, part.skipped + part.count);
    const std::size_t lanes = lanes_;
    double max_error = 0;
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      State state = reduces ? prefixes_[prefixes_.size() - lanes + lane]
                            : fold(prefixes_[part.chunk * lanes + lane], input, lane, part.skipped);
      Position at{static_cast<double>(reduces ? problem_.n : part.chunk * chunk_ + part.skipped + (inclusive ? 1 : 0)),
                  1 / static_cast<double>(part.tile), data_.is_generated ? 0 : static_cast<double>(part.tile)};
      for (std::size_t i = 0; i < part.count; ++i, ++at.count) {
        const auto value = value_at<Value>(input, (part.skipped + i) * lanes + lane);
        const auto actual = value_at<Value>(part.output, i * lanes + lane);
        if (inclusive) state = Rule::step(state, value);
        if (!Rule::accepts(state, actual, at, max_error)) [[unlikely]]
          reject(i, lane, Rule::expected(state), actual, Rule::distance(state, actual, at));
        if (!inclusive) state = Rule::step(state, value);
      }
    }
    return max_error;
  }

  [[nodiscard]] Findings check_part(const Part& part) const override {
    Findings findings;
    std::vector<bool> bad;
    findings.max_error = judge(part, [&](std::size_t i, std::size_t lane, Value expected, Value actual, Distance off) {
      const std::uint64_t index = part.chunk * chunk_ + part.skipped + i;
      if (bad.empty() || index < findings.first_bad) {
        findings.first_bad = index;
        findings.expected = show(expected) + (lanes_ > 1 ? fmt::format(" in lane {}", lane) : "");
        findings.actual = show(actual);
        if constexpr (std::is_floating_point_v<Value>) findings.is_out_of_range = !std::isnormal(actual);
      }
      if (off.error <= kNearMiss * off.scale) ++findings.near_misses;
      if (off.allowed > 0) findings.worst_over_allowed = std::max(findings.worst_over_allowed, off.error / off.allowed);
      bad.resize(part.count);
      bad[i] = true;
    });
    findings.bad_elements = std::count(bad.begin(), bad.end(), true);
    return findings;
  }

  const std::size_t lanes_ = bytes_ / sizeof(Value);
  std::vector<State> prefixes_;  // For each chunk and lane; then the totals.
};

class CopyReference final : public ChunkedReference {
 public:
  using ChunkedReference::ChunkedReference;

 private:
  [[nodiscard]] Findings check_part(const Part& part) const override {
    const std::byte* input = read_chunk(part.chunk, part.skipped + part.count) + part.skipped * bytes_;
    Findings findings;
    if (std::memcmp(input, part.output, part.count * bytes_) == 0) return findings;
    for (std::size_t i = 0; i < part.count; ++i) {
      if (std::memcmp(input + i * bytes_, part.output + i * bytes_, bytes_) == 0) continue;
      if (findings.bad_elements++ > 0) continue;
      findings.first_bad = part.chunk * chunk_ + part.skipped + i;
      findings.expected = in_hex(input + i * bytes_);
      findings.actual = in_hex(part.output + i * bytes_);
    }
    return findings;
  }

  [[nodiscard]] std::string in_hex(const std::byte* element) const {
    std::string text = "0x";
    for (std::size_t word = bytes_ / 4; word-- > 0;)
      text += fmt::format("{:08x}", value_at<std::uint32_t>(element, word));
    return text;
  }
};

template <typename Rule>
std::unique_ptr<Reference> make(const Problem& problem, const Data& data) {
  return std::make_unique<ScanReference<Rule>>(problem, data);
}

template <typename Operator>
std::unique_ptr<Reference> make_for(const Problem& problem, const Data& data) {
  using T = typename Operator::Value;
  if constexpr (std::is_floating_point_v<T> && Operator::kInfo.behaviour != Behaviour::Selects) {
    if (!data.exact) return make<RoundedRule<Operator::kOp, T>>(problem, data);
  }
  return make<ExactRule<Operator>>(problem, data);
}

}  // namespace

void Findings::add(const Findings& later) {
  if (bad_elements == 0) {
    first_bad = later.first_bad;
    expected = later.expected;
    actual = later.actual;
    is_out_of_range = later.is_out_of_range;
  }
  bad_elements += later.bad_elements;
  near_misses += later.near_misses;
  worst_over_allowed = std::max(worst_over_allowed, later.worst_over_allowed);
  max_error = std::max(max_error, later.max_error);
}

std::unique_ptr<Reference> make_reference(const Problem& problem, const Data& data) {
  return visit_operator(problem.type, problem.op,
                        [&]<typename Operator>(Operator /*tag*/) { return make_for<Operator>(problem, data); });
}

std::unique_ptr<Reference> make_copy_reference(const Problem& problem, const Data& data) {
  return std::make_unique<CopyReference>(problem, data);
}

}  // namespace scanbench
