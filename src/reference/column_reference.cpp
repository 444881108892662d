// The reference for a scan down columns. It holds one slab of the input and of the output at a time, or a few small
// ones.
#include <algorithm>
#include <cstring>
#include <utility>

#include "data/arrange.h"
#include "data/transpose.h"
#include "reference/reference.h"

namespace scanbench {
namespace {

constexpr std::uint64_t kSlabsBytes = std::uint64_t{32}
                                      << 20;  // Of the slabs that are checked at once, if several fit.

class ColumnReference final : public Reference {
 public:
  ColumnReference(Problem problem, Data data) : problem_(std::move(problem)), data_(std::move(data)) {}

  [[nodiscard]] std::uint64_t outputs() const override { return problem_.outputs(); }

  [[nodiscard]] Findings check(std::uint64_t first, std::span<const std::byte> output,
                               std::uint64_t /*tile*/) const override {
    const std::uint64_t slab_bytes = slab_outputs_ * bytes_;
    const std::uint64_t at_once = std::max<std::uint64_t>(kSlabsBytes / (problem_.segments.slab() * bytes_), 1);
    Findings all;
    while (!output.empty()) {
      const std::uint64_t held = first % slab_outputs_ * bytes_;
      const std::uint64_t whole = held > 0 ? 0 : std::min<std::uint64_t>(output.size() / slab_bytes, at_once);
      const auto part =
          output.first(whole > 0 ? whole * slab_bytes : std::min<std::uint64_t>(slab_bytes - held, output.size()));
      if (whole > 0) {
        all.add(check_slabs(first / slab_outputs_, part));
      } else {
        hold(held, part);
        if (held + part.size() == slab_bytes) all.add(check_slabs(first / slab_outputs_, {waiting_.get(), slab_bytes}));
      }
      first += part.size() / bytes_;
      output = output.subspan(part.size());
    }
    return all;
  }

 private:
  [[nodiscard]] Matrix matrix() const { return {problem_.segments.length, problem_.segments.columns, bytes_}; }

  void hold(std::uint64_t offset, std::span<const std::byte> part) const {
    if (!waiting_) waiting_ = raw_bytes(slab_outputs_ * bytes_);
    const auto copy = [&](std::uint64_t from, std::span<std::byte> to) {
      std::memcpy(to.data(), &part[from], to.size());
    };
    read_in_parallel(copy, 1, 0, {&waiting_[offset], part.size()});
  }

  [[nodiscard]] Data input_as_rows(std::uint64_t first, std::uint64_t count) const {
    Data rows{held_transposed(matrix(), data_.read, first, count), data_.exact};
    rows.rounds_at_random = data_.rounds_at_random;
    return rows;
  }

  // One invocation may well add up a whole column, so the rounding allowed is that of tiles of one element.
  [[nodiscard]] Findings check_slabs(std::uint64_t first_slab, std::span<const std::byte> output) const {
    const Segments& by = problem_.segments;
    const std::uint64_t slabs = output.size() / bytes_ / slab_outputs_;
    Problem rows = as_rows(problem_);
    rows.n = slabs * by.slab();
    const auto reference = make_reference(rows, input_as_rows(first_slab * by.slab(), rows.n));
    const bool reduces = problem_.mode == Mode::Reduce;
    const RawBytes transposed_output = reduces ? nullptr : transpose(matrix(), output);
    Findings found = reference->check(0, {reduces ? output.data() : transposed_output.get(), output.size()}, 1);

    if (!reduces) found.first_bad = transposed_index({by.columns, by.length, bytes_}, found.first_bad);
    found.first_bad += first_slab * slab_outputs_;
    const std::uint64_t earlier =
        problem_.direction == Direction::Forward ? first_slab : problem_.n / by.slab() - first_slab - slabs;
    found.rank += earlier * slab_outputs_;
    found.step += earlier * by.slab();
    found.segment_step += earlier * by.slab();
    return found;
  }

  const Problem problem_;
  const Data data_;
  const std::size_t bytes_ = problem_.output_bytes();
  const std::uint64_t slab_outputs_ =
      problem_.mode == Mode::Reduce ? problem_.segments.columns : problem_.segments.slab();
  mutable RawBytes waiting_;  // The output of a slab that comes in several parts.
};

}  // namespace

std::unique_ptr<Reference> make_column_reference(const Problem& problem, const Data& data) {
  return std::make_unique<ColumnReference>(problem, data);
}

}  // namespace scanbench
