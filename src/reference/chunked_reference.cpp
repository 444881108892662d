#include "reference/chunked_reference.h"

#include <algorithm>
#include <numeric>

#include "base/parallel.h"
#include "data/arrange.h"

namespace scanbench {

void Findings::add(const Findings& other) {
  if (other.bad_elements > 0 && (bad_elements == 0 || other.rank < rank)) {
    first_bad = other.first_bad;
    rank = other.rank;
    step = other.step;
    segment_step = other.segment_step;
    expected = other.expected;
    actual = other.actual;
    is_out_of_range = other.is_out_of_range;
  }
  bad_elements += other.bad_elements;
  near_misses += other.near_misses;
  worst_over_allowed = std::max(worst_over_allowed, other.worst_over_allowed);
  max_error = std::max(max_error, other.max_error);
}

ChunkedReference::ChunkedReference(const Problem& problem, const Data& data)
    : problem_(problem),
      bytes_(problem.input_bytes()),
      chunk_(kChunkBytes / bytes_),
      data_(data),
      read_steps_(mirrored(problem, data.read)) {
  for (std::uint64_t step = 0; step < problem.n; step += chunk_) outputs_before_.push_back(step);
  outputs_before_.push_back(problem.n);
}

std::size_t ChunkedReference::length_of(std::uint64_t chunk) const {
  return std::min<std::uint64_t>(chunk_, problem_.n - chunk * chunk_);
}

void ChunkedReference::set_outputs(const std::vector<std::uint64_t>& of_each_chunk) {
  std::partial_sum(of_each_chunk.begin(), of_each_chunk.end(), outputs_before_.begin() + 1);
}

std::vector<std::byte> ChunkedReference::read_chunk(std::uint64_t chunk, std::size_t count) const {
  std::vector<std::byte> elements(count * bytes_);
  read_steps_(chunk * chunk_, elements);
  return elements;
}

// An output's rank is its place in the order of the scan.
Findings ChunkedReference::check(std::uint64_t first, std::span<const std::byte> output, std::uint64_t tile) const {
  if (output.empty()) return {};
  const bool is_last_first = problem_.direction == Direction::Reverse && problem_.mode != Mode::Select;
  const auto index_of = [&](std::uint64_t rank) { return is_last_first ? outputs() - 1 - rank : rank; };
  const auto chunk_of = [&](std::uint64_t rank) -> std::uint64_t {
    return std::ranges::upper_bound(outputs_before_, rank) - outputs_before_.begin() - 1;
  };
  const std::uint64_t count = output.size() / bytes_;
  const std::uint64_t begin = is_last_first ? outputs() - first - count : first;
  const auto stride = static_cast<std::ptrdiff_t>(bytes_) * (is_last_first ? -1 : 1);

  std::vector<Findings> parts(chunk_of(begin + count - 1) + 1 - chunk_of(begin));
  parallel_for(parts.size(), [&](std::size_t i) {
    const std::uint64_t chunk = chunk_of(begin) + i;
    const std::uint64_t from = std::max(begin, outputs_before_[chunk]);
    const std::uint64_t to = std::min(begin + count, outputs_before_[chunk + 1]);
    if (from == to) return;
    parts[i] = check_part(
        {chunk, from - outputs_before_[chunk], to - from, &output[(index_of(from) - first) * bytes_], stride, tile});
    parts[i].rank = from + parts[i].first_bad;
    parts[i].first_bad = index_of(parts[i].rank);
  });
  Findings all;
  for (const auto& part : parts) all.add(part);
  return all;
}

}  // namespace scanbench
