#include "backend/cpu/cpu_scan.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <iterator>
#include <numeric>
#include <utility>
#include <vector>

#include "problem/widening.h"

namespace scanbench {
namespace {

// Of the segment that begins at `first`.
std::uint64_t segment_end(const Problem& problem, const std::byte* heads, std::uint64_t first) {
  const std::uint64_t n = problem.n;
  if (problem.segments.by == Segmenting::Flags) {
    return std::find_if(heads + first + 1, heads + n, [](std::byte flag) { return flag != std::byte{0}; }) - heads;
  }
  if (problem.segments.by == Segmenting::Keys) {
    const auto* keys = reinterpret_cast<const std::uint32_t*>(heads);
    return std::find_if(keys + first, keys + n, [&](std::uint32_t key) { return key != keys[first]; }) - keys;
  }
  if (problem.segments.has_columns()) return first + problem.segments.slab();
  return problem.segments.are_rows() ? std::min(n, problem.segments.next_row_start(first + 1)) : n;
}

// Calls scan(first, end) for each segment, or for each slab of columns.
template <typename Scan>
void for_each_segment(const Problem& problem, const std::byte* heads, const Scan& scan) {
  const auto* offsets = reinterpret_cast<const std::uint32_t*>(heads);
  const std::uint64_t rows = problem.segments.has_offsets() ? problem.segments.rows_in(problem.n) : 0;
  for (std::uint64_t row = 0, first = 0, end = 0; first < problem.n || row < rows; ++row, first = end) {
    end = rows > 0 ? offsets[row + 1] : segment_end(problem, heads, first);
    scan(first, end);
  }
}

// Gives the input in the output's type, a block at a time, so that it is read from memory only once.
class BlockReader {
 public:
  static constexpr std::uint64_t kBlock = 2048;

  BlockReader(const Problem& problem, const std::byte* input)
      : input_(input),
        bytes_(problem.input_bytes()),
        widen_(problem.element().converts() ? widening(problem.type, problem.output_type()) : nullptr),
        block_(widen_ != nullptr ? kBlock * problem.output_bytes() : 0) {}

  // Calls visit(index, element) for those from `first` to `end`, in the order of the scan.
  template <typename Element, typename Visit>
  void for_each(std::uint64_t first, std::uint64_t end, bool reverse, const Visit& visit) {
    for (std::uint64_t done = 0; done < end - first; done += kBlock) {
      const std::uint64_t count = std::min(kBlock, end - first - done);
      const std::uint64_t start = reverse ? end - done - count : first + done;
      if (widen_ != nullptr) widen_(input_ + start * bytes_, block_.data(), count);
      const auto* elements =
          reinterpret_cast<const Element*>(widen_ != nullptr ? block_.data() : input_ + start * bytes_);
      for (std::uint64_t step = 0; step < count; ++step) {
        const std::uint64_t i = reverse ? count - 1 - step : step;
        visit(start + i, elements[i]);
      }
    }
  }

 private:
  const std::byte* input_;
  std::size_t bytes_;
  Widen widen_;
  std::vector<std::byte> block_;
};

// An element, which converts between its stored form and the one that is accumulated.
template <typename Value, std::size_t kComponents>
struct Components : std::array<Value, kComponents> {
  template <typename Other>
  operator Components<Other, kComponents>() const {
    return {{static_cast<Other>((*this)[0])}};  // Only types of one component are narrow.
  }
};

template <typename Operator, std::size_t kComponents>
void standard_scan(const Problem& problem, const CpuMemory& memory) {
  using Element = Components<typename Operator::Value, kComponents>;
  using Stored = Components<typename Operator::Stored, kComponents>;
  const auto combine = [](Element left, const Element& right) {
    for (std::size_t i = 0; i < kComponents; ++i) left[i] = Operator::combine(left[i], right[i]);
    return left;
  };
  Element init;
  init.fill(Operator::identity());
  if (memory.init != nullptr) init = *reinterpret_cast<const Stored*>(memory.init);
  const auto* input = reinterpret_cast<const Stored*>(memory.input);
  auto* output = reinterpret_cast<Stored*>(memory.output);
  Stored* total = output;
  const bool reverse = problem.direction == Direction::Reverse;
  if (problem.segments.has_columns() || problem.element().converts()) {
    BlockReader reader(problem, memory.input);
    std::vector<Element> sums(problem.segments.columns);
    return for_each_segment(problem, memory.heads, [&](std::uint64_t first, std::uint64_t end) {
      std::ranges::fill(sums, init);
      std::size_t column = 0;  // In reverse, from the last.
      reader.for_each<Stored>(first, end, reverse, [&, mode = problem.mode](std::uint64_t index, Stored value) {
        const Element before = std::exchange(sums[column], combine(sums[column], value));
        if (mode != Mode::Reduce) output[index] = mode == Mode::Exclusive ? before : sums[column];
        if (++column == sums.size()) column = 0;
      });
      if (problem.mode != Mode::Reduce) return;
      total = reverse ? std::copy(sums.rbegin(), sums.rend(), total) : std::copy(sums.begin(), sums.end(), total);
    });
  }
  const auto scan = [&](auto first, auto last, auto result) {
    if (problem.mode == Mode::Inclusive) std::inclusive_scan(first, last, result, combine, init);
    if (problem.mode == Mode::Reduce) *total++ = std::accumulate(first, last, init, combine);
    if (problem.mode != Mode::Exclusive) return;
    // std::exclusive_scan is wrong in place in some releases of libstdc++.
    for (Element sum = init; first != last; ++first, ++result) *result = std::exchange(sum, combine(sum, *first));
  };
  for_each_segment(problem, memory.heads, [&](std::uint64_t first, std::uint64_t end) {
    if (!reverse) {
      scan(input + first, input + end, output + first);
    } else {
      scan(std::reverse_iterator(input + end), std::reverse_iterator(input + first),
           std::reverse_iterator(output + end));
    }
  });
}

template <typename Element>
void standard_select(const Problem& problem, const CpuMemory& memory) {
  const auto* input = reinterpret_cast<const Element*>(memory.input);
  auto* output = reinterpret_cast<Element*>(memory.output);
  const auto select = [&](auto first, auto last) {
    return std::copy_if(first, last, output, [](const Element& element) { return element != Element{}; }) - output;
  };
  const auto count =
      static_cast<std::uint32_t>(problem.direction == Direction::Forward
                                     ? select(input, input + problem.n)
                                     : select(std::reverse_iterator(input + problem.n), std::reverse_iterator(input)));
  std::memcpy(memory.count, &count, sizeof count);
}

template <typename Element>
void widening_select(const Problem& problem, const CpuMemory& memory) {
  auto* output = reinterpret_cast<Element*>(memory.output);
  std::uint32_t count = 0;
  BlockReader(problem, memory.input)
      .for_each<Element>(0, problem.n, problem.direction == Direction::Reverse,
                         [&](std::uint64_t /*index*/, Element value) {
                           if (value != 0) output[count++] = value;
                         });
  std::memcpy(memory.count, &count, sizeof count);
}

}  // namespace

CpuScan cpu_scan_for(const Problem& problem) {
  if (problem.mode == Mode::Select && problem.element().converts()) {
    return problem.element().is_float    ? widening_select<float>
           : problem.output_bytes() == 8 ? widening_select<std::uint64_t>
                                         : widening_select<std::uint32_t>;
  }
  if (problem.mode == Mode::Select) {
    return visit_constant(problem.type, [](auto type) -> CpuScan {
      return standard_select<std::array<StoredType<type()>, info(type()).lanes>>;
    });
  }
  return visit_constants(problem.output_type(), problem.op, [](auto type, auto op) -> CpuScan {
    using Operator = OperatorFor<type(), op()>;
    return standard_scan<Operator, info(type()).bytes / sizeof(typename Operator::Stored)>;
  });
}

}  // namespace scanbench
