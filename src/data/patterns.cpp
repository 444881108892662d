#include "data/patterns.h"

#include <array>
#include <cstring>
#include <memory>

#include "data/arrange.h"
#include "data/fills.h"
#include "data/random.h"
#include "data/segment_patterns.h"

namespace scanbench {
namespace {

constexpr std::uint32_t kNumbersPerPattern = 1000;

struct ValuePattern {
  std::string_view name;
  const PatternFill& fill;
  Coverage coverage = Coverage::Full;
  bool exact = true;
};

// A fill knows a type and an operator only as a Component, so new ones get every pattern that suits their behaviour.
const std::array kValuePatterns{
    ValuePattern{"small values", kSmallValues},
    ValuePattern{"special values, such as 0, -1 and the ends of the range", kSpecialValues},
    ValuePattern{"elements that are all the same", kConstants},
    ValuePattern{"tiles whose total is a value that could be taken for a marker, such as 0 or -1", kMarkerTotals},
    ValuePattern{"very large or very small values", kMagnitudes},
    ValuePattern{"large values beside small ones", kMixedMagnitudes, Coverage::Full, false},
    ValuePattern{"zero or even factors", kFactors},
    ValuePattern{"near ties, which differ in their lowest bits only", kNearTies},
    ValuePattern{"values from one end of the range", kOneSidedValues},
    ValuePattern{"data in which the last element of a tile decides", kTileEnds, Coverage::TileEdges},
    ValuePattern{"data in which the first element of a tile decides", kTileStarts, Coverage::TileEdges},
    ValuePattern{"data in which one element inside a tile decides", kInsideTiles},
    ValuePattern{"elements in which some lanes are special, such as 0, and others are not", kLanesApart},
};

Layout layout_of(const Problem& problem, std::uint64_t tile, std::uint64_t seed, std::uint32_t lane) {
  return {Component(problem, lane), problem.n, tile, problem.mode == Mode::Reduce, draw(~seed, lane), lane,
          info(problem.type).lanes};
}

template <typename Word>
void reshape(const Layout& layout, const PatternFill& fill, std::uint32_t variation, std::byte* first,
             std::size_t stride) {
  Column column(layout.n);
  for (std::size_t i = 0; i < layout.n; ++i) std::memcpy(&column[i], first + i * stride, sizeof(Word));
  fill.write(layout, variation, column);
  for (std::size_t i = 0; i < layout.n; ++i) std::memcpy(first + i * stride, &column[i], sizeof(Word));
}

Data make(const Problem& problem, std::uint64_t tile, std::uint64_t seed, const ValuePattern& pattern,
          std::uint32_t variation) {
  const TypeInfo& type = info(problem.type);
  std::vector<std::byte> bytes(problem.n * type.bytes);
  read_in_parallel(exact_data(problem, seed).read, type.bytes, 0, bytes);
  for (std::uint32_t lane = 0; lane < type.lanes; ++lane) {
    const Layout layout = layout_of(problem, tile, seed, lane);
    visit_stored(problem.type, [&]<typename Word>(Word /*zero*/) {
      reshape<Word>(layout, pattern.fill, variation, &bytes[lane * sizeof(Word)], type.bytes);
    });
  }
  // Some patterns need every bit of a float, and leave none for an initial value.
  return stored_data(std::move(bytes), problem.type, pattern.exact && problem.init.empty());
}

// exact_data, with the value that beats all others at one index.
Data with_winner(const Problem& problem, std::uint64_t seed, std::uint64_t index) {
  const Component lane(problem, 0);
  const Bits winner = lane.behaviour == Behaviour::Selects ? lane.of_strength(lane.top_rank()) : ~lane.identity;
  return {[=, base = exact_data(problem, seed)](std::uint64_t first, std::span<std::byte> elements) {
    base.read(first, elements);
    const std::size_t bytes = problem.input_bytes();
    if (index < first || index - first >= elements.size() / bytes) return;
    for (std::size_t offset = 0; offset < bytes; offset += lane.width / 8) {
      std::memcpy(&elements[(index - first) * bytes + offset], &winner, lane.width / 8);
    }
  }};
}

std::vector<DataSet> value_sets(const Problem& problem, std::uint64_t tile, std::uint64_t seed, Coverage coverage) {
  std::vector<DataSet> sets;
  if (problem.is_custom()) return sets;  // Only its author knows which values it takes.
  const Layout layout = layout_of(problem, tile, seed, 0);
  if (layout.lane.behaviour == Behaviour::Selects || layout.lane.behaviour == Behaviour::Latches) {
    const std::uint64_t last = problem.n - (problem.mode == Mode::Exclusive && problem.n > 1 ? 2 : 1);
    sets.push_back({"data in which the last element decides", 0, [=] { return with_winner(problem, ~seed, last); }});
  }
  std::uint32_t number = 0;
  for (const ValuePattern& pattern : kValuePatterns) {
    number += kNumbersPerPattern + 1;
    const std::uint32_t variations = pattern.coverage <= coverage ? pattern.fill.variations(layout) : 0;
    for (std::uint32_t variation = 0; variation < variations; ++variation) {
      sets.push_back({pattern.name, number + variation, [=, &pattern, own_seed = draw(seed, number + variation)] {
                        return make(problem, tile, own_seed, pattern, variation);
                      }});
    }
  }
  return sets;
}

}  // namespace

Data ordinary_data(const Problem& problem, std::uint64_t seed, bool is_real) {
  return arranged(problem, seed, thinned(problem, seed, (is_real ? real_data : exact_data)(problem, seed)));
}

std::vector<DataSet> data_sets(const Problem& problem, std::uint64_t tile, std::uint64_t seed, Coverage coverage) {
  std::vector<DataSet> sets = value_sets(problem, tile, seed, coverage);
  for (DataSet& set : segment_sets(problem, tile, seed, coverage)) sets.push_back(std::move(set));
  for (DataSet& set : sets) {
    set.make = [=, values = set.make, own_seed = draw(seed, set.number)] {
      return arranged(problem, own_seed, values());
    };
  }
  return sets;
}

}  // namespace scanbench
