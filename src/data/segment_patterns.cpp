#include "data/segment_patterns.h"

#include <array>
#include <cstring>
#include <set>
#include <utility>

#include "data/arrange.h"
#include "data/heads.h"
#include "data/random.h"
#include "problem/component.h"

namespace scanbench {
namespace {

constexpr std::uint32_t kFirstNumber = 100'000;  // Beyond those of the other patterns.

struct Spot {
  std::uint64_t step;
  std::uint64_t n;
  std::uint64_t tile_length;
  std::uint64_t key;

  [[nodiscard]] std::uint64_t tile() const { return step / tile_length; }
  [[nodiscard]] bool is_at(std::uint64_t offset) const { return step % tile_length == offset % tile_length; }
  [[nodiscard]] bool is_one_in(std::uint64_t many) const { return draw(key, step) % many == 0; }
};

// Picks the steps of a scan that begin a segment, or that select keeps.
struct Pattern {
  std::string_view for_segments;
  std::string_view for_select;
  Coverage coverage;
  bool (*picks)(const Spot&);
};

constexpr std::array kPatterns{
    Pattern{"one segment that is the whole array", "data that is all zero", Coverage::TileEdges,
            [](const Spot& /*at*/) { return false; }},
    Pattern{"segments of one element each", "data with no zero", Coverage::Full,
            [](const Spot& /*at*/) { return true; }},
    Pattern{"segments that begin with the last element of a tile", "zeros but for the last element of each tile",
            Coverage::Full, [](const Spot& at) { return at.is_at(at.tile_length - 1); }},
    Pattern{"segments that begin where a tile does", "zeros but for the first element of each tile", Coverage::Full,
            [](const Spot& at) { return at.is_at(0) && at.tile() % 3 != 2; }},
    Pattern{"segments that begin with the second element of a tile", "zeros but for the second element of each tile",
            Coverage::Full, [](const Spot& at) { return at.is_at(1); }},
    Pattern{"segments that begin just before, at and just after the edge of a tile",
            "zeros but for the elements at the edges of tiles", Coverage::TileEdges,
            [](const Spot& at) { return at.is_at(at.tile_length - 1) || at.is_at(0) || at.is_at(1); }},
    Pattern{"segments of five tiles", "whole tiles of zeros", Coverage::TileEdges,
            [](const Spot& at) { return at.tile() % 5 == 0 && at.is_at(at.tile_length / 3); }},
    Pattern{"a segment of many tiles between two of one element", "zeros but for the ends of the array",
            Coverage::TileEdges, [](const Spot& at) { return at.step == 1 || at.step + 1 == at.n; }},
    Pattern{"very short segments", "data of which two thirds are zero", Coverage::Full,
            [](const Spot& at) { return at.is_one_in(3); }},
    Pattern{"short segments in some tiles, and no new one in others", "tiles with few zeros, between tiles of zeros",
            Coverage::TileEdges, [](const Spot& at) { return draw(~at.key, at.tile()) % 3 == 0 && !at.is_one_in(4); }},
    Pattern{"a few segments to a tile", "a few elements to a tile that are not zero", Coverage::Full,
            [](const Spot& at) { return at.is_one_in(at.tile_length / 4 + 1); }},
};

Data with_segments(const Problem& problem, Spot at, const Pattern& pattern) {
  std::set<std::uint64_t> starts{0};
  for (at.step = 1; at.step < at.n; ++at.step) {
    if (pattern.picks(at)) starts.insert(problem.direction == Direction::Forward ? at.step : at.n - at.step);
  }
  Data data = exact_data(problem, at.key);
  data.heads = listed_heads(problem, at.key, {starts.begin(), starts.end()});
  return data;
}

Data with_zeros(Problem problem, Spot at, const Pattern& pattern) {
  problem.keep = 1;
  const std::size_t bytes = problem.input_bytes();
  std::vector<std::byte> elements(problem.n * bytes);
  thinned(problem, at.key, exact_data(problem, at.key)).read(0, elements);
  for (at.step = 0; at.step < at.n; ++at.step) {
    if (!pattern.picks(at)) std::memset(&elements[at.step * bytes], 0, bytes);
  }
  return stored_data(std::move(elements), problem.type, true);
}

// One lane of each element has one bit set, or every bit. As floats, those take in -0.0, denormals and NaN.
Data barely_not_zero(const Problem& problem, std::uint64_t key) {
  const Component lane(problem, 0);
  const std::size_t lanes = info(problem.type).lanes;
  std::vector<std::byte> elements(problem.n * problem.input_bytes());
  for (std::size_t i = 0; i < problem.n; ++i) {
    const std::uint64_t noise = draw(key, i);
    const std::array<Bits, 4> values{0, lane.mask, lane.mask / 2 + 1, Bits{1} << noise / 64 % lane.width};
    std::memcpy(&elements[(i * lanes + noise / 4 % lanes) * lane.width / 8], &values[noise % 4], lane.width / 8);
  }
  return stored_data(std::move(elements), problem.type, true);
}

}  // namespace

std::vector<DataSet> segment_sets(const Problem& problem, std::uint64_t tile, std::uint64_t seed, Coverage coverage) {
  std::vector<DataSet> sets;
  const bool selects = problem.mode == Mode::Select;
  if (selects && coverage == Coverage::Full) {
    sets.push_back({"elements with one bit set or one lane, and for floats -0.0, denormals and NaN", kFirstNumber,
                    [=] { return barely_not_zero(problem, seed); }});
  }
  std::uint32_t number = kFirstNumber;
  for (const Pattern& pattern : kPatterns) {
    const Spot at{0, problem.n, tile, draw(seed, ++number)};
    if (pattern.coverage > coverage) continue;
    if (selects) {
      sets.push_back({pattern.for_select, number, [=] { return with_zeros(problem, at, pattern); }});
    } else if (problem.segments.head_bytes() > 0) {
      sets.push_back({pattern.for_segments, number, [=] { return with_segments(problem, at, pattern); }});
    }
  }
  return sets;
}

}  // namespace scanbench
