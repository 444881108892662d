#include "backend/cpu/cpu_scan.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <iterator>
#include <numeric>
#include <utility>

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
  return problem.segments.are_rows() ? std::min(n, problem.segments.next_row_start(first + 1)) : n;
}

// An element, which converts between its stored form and the one that is accumulated.
template <typename Value, std::size_t kLanes>
struct Lanes : std::array<Value, kLanes> {
  template <typename Other>
  operator Lanes<Other, kLanes>() const {
    return {{static_cast<Other>((*this)[0])}};  // Only types of one lane are narrow.
  }
};

template <typename Operator, std::size_t kLanes>
void standard_scan(const Problem& problem, const CpuMemory& memory) {
  using Element = Lanes<typename Operator::Value, kLanes>;
  using Stored = Lanes<typename Operator::Stored, kLanes>;
  const auto combine = [](Element left, const Element& right) {
    for (std::size_t lane = 0; lane < kLanes; ++lane) left[lane] = Operator::combine(left[lane], right[lane]);
    return left;
  };
  Element init;
  init.fill(Operator::identity());
  if (memory.init != nullptr) init = *reinterpret_cast<const Stored*>(memory.init);
  const auto* input = reinterpret_cast<const Stored*>(memory.input);
  auto* output = reinterpret_cast<Stored*>(memory.output);
  Stored* total = output;
  const auto scan = [&](auto first, auto last, auto result) {
    if (problem.mode == Mode::Inclusive) std::inclusive_scan(first, last, result, combine, init);
    if (problem.mode == Mode::Reduce) *total++ = std::accumulate(first, last, init, combine);
    if (problem.mode != Mode::Exclusive) return;
    // std::exclusive_scan is wrong in place in some releases of libstdc++.
    for (Element sum = init; first != last; ++first, ++result) *result = std::exchange(sum, combine(sum, *first));
  };
  for (std::uint64_t first = 0, end = 0; first < problem.n; first = end) {
    end = segment_end(problem, memory.heads, first);
    if (problem.direction == Direction::Forward) {
      scan(input + first, input + end, output + first);
    } else {
      scan(std::reverse_iterator(input + end), std::reverse_iterator(input + first),
           std::reverse_iterator(output + end));
    }
  }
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

}  // namespace

CpuScan cpu_scan_for(const Problem& problem) {
  if (problem.mode == Mode::Select) {
    return visit_constant(problem.type, [](auto type) -> CpuScan {
      return standard_select<std::array<StoredType<type()>, info(type()).lanes>>;
    });
  }
  return visit_constants(problem.type, problem.op, [](auto type, auto op) -> CpuScan {
    using Operator = OperatorFor<type(), op()>;
    return standard_scan<Operator, info(type()).bytes / sizeof(typename Operator::Stored)>;
  });
}

}  // namespace scanbench
