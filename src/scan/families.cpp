#include "scan/families.h"

#include <array>
#include <cstring>
#include <memory>

#include "scan/arrange.h"
#include "scan/member_families.h"
#include "scan/random.h"
#include "scan/shapes.h"

namespace scanbench {
namespace {

constexpr std::uint32_t kNumbersPerFamily = 1000;

struct Family {
  std::string_view name;
  const Shape& shape;
  Coverage coverage = Coverage::Full;
  bool exact = true;
};

// A shape knows a type and an operator only as a Lane, so new ones get every family that suits their behaviour.
const std::array kFamilies{
    Family{"small values", kSmallValues},
    Family{"special values, such as 0, -1 and the ends of the range", kSpecialValues},
    Family{"elements that are all the same", kConstants},
    Family{"tiles whose total is a value that could be taken for a marker, such as 0 or -1", kMarkerTotals},
    Family{"very large or very small values", kMagnitudes},
    Family{"large values beside small ones", kMixedMagnitudes, Coverage::Full, false},
    Family{"zero or even factors", kFactors},
    Family{"near ties, which differ in their lowest bits only", kNearTies},
    Family{"values from one end of the range", kOneSidedValues},
    Family{"data in which the last element of a tile decides", kTileEnds, Coverage::TileEdges},
    Family{"data in which the first element of a tile decides", kTileStarts, Coverage::TileEdges},
    Family{"data in which one element inside a tile decides", kInsideTiles},
    Family{"elements in which some lanes are special, such as 0, and others are not", kLanesApart},
};

Layout layout_of(const Problem& problem, std::uint64_t tile, std::uint64_t seed, std::uint32_t lane) {
  return {Lane(problem, lane),     problem.n, tile, problem.mode == Mode::Reduce, draw(~seed, lane), lane,
          info(problem.type).lanes};
}

template <typename Word>
void reshape(const Layout& layout, const Shape& shape, std::uint32_t round, std::byte* first, std::size_t stride) {
  Column column(layout.n);
  for (std::size_t i = 0; i < layout.n; ++i) std::memcpy(&column[i], first + i * stride, sizeof(Word));
  shape.fill(layout, round, column);
  for (std::size_t i = 0; i < layout.n; ++i) std::memcpy(first + i * stride, &column[i], sizeof(Word));
}

Data make(const Problem& problem, std::uint64_t tile, std::uint64_t seed, const Family& family, std::uint32_t round) {
  const TypeInfo& type = info(problem.type);
  std::vector<std::byte> bytes(problem.n * type.bytes);
  read_in_parallel(exact_data(problem, seed).read, type.bytes, 0, bytes);
  for (std::uint32_t lane = 0; lane < type.lanes; ++lane) {
    const Layout layout = layout_of(problem, tile, seed, lane);
    visit_stored(problem.type, [&]<typename Word>(Word /*zero*/) {
      reshape<Word>(layout, family.shape, round, &bytes[lane * sizeof(Word)], type.bytes);
    });
  }
  // Some families need every bit of a float, and leave none for an initial value.
  return stored_data(std::move(bytes), problem.type, family.exact && problem.init.empty());
}

// exact_data, with the value that beats all others at one index.
Data with_winner(const Problem& problem, std::uint64_t seed, std::uint64_t index) {
  const Lane lane(problem, 0);
  const Bits winner = lane.behaviour == Behaviour::Selects ? lane.of_strength(lane.top_rank()) : ~lane.identity;
  return {[=, base = exact_data(problem, seed)](std::uint64_t first, std::span<std::byte> elements) {
    base.read(first, elements);
    const std::size_t bytes = problem.element_bytes();
    if (index < first || index - first >= elements.size() / bytes) return;
    for (std::size_t offset = 0; offset < bytes; offset += lane.width / 8) {
      std::memcpy(&elements[(index - first) * bytes + offset], &winner, lane.width / 8);
    }
  }};
}

std::vector<DataSet> value_sets(const Problem& problem, std::uint64_t tile, std::uint64_t seed, Coverage coverage) {
  std::vector<DataSet> sets;
  if (problem.op == Op::Own) return sets;  // Only its author knows which values it takes.
  const Layout layout = layout_of(problem, tile, seed, 0);
  if (layout.lane.behaviour == Behaviour::Selects || layout.lane.behaviour == Behaviour::Latches) {
    const std::uint64_t last = problem.n - (problem.mode == Mode::Exclusive && problem.n > 1 ? 2 : 1);
    sets.push_back({"data in which the last element decides", 0, [=] { return with_winner(problem, ~seed, last); }});
  }
  std::uint32_t number = 0;
  for (const Family& family : kFamilies) {
    number += kNumbersPerFamily + 1;
    const std::uint32_t rounds = family.coverage <= coverage ? family.shape.rounds(layout) : 0;
    for (std::uint32_t round = 0; round < rounds; ++round) {
      sets.push_back({family.name, number + round, [=, &family, own_seed = draw(seed, number + round)] {
                        return make(problem, tile, own_seed, family, round);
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
  for (DataSet& set : member_sets(problem, tile, seed, coverage)) sets.push_back(std::move(set));
  for (DataSet& set : sets) {
    set.make = [=, values = set.make, own_seed = draw(seed, set.number)] {
      return arranged(problem, own_seed, values());
    };
  }
  return sets;
}

}  // namespace scanbench
