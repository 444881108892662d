// How each family of families.cpp shapes its data, one lane at a time.
#pragma once

#include <cstdint>
#include <vector>

#include "scan/lane.h"

namespace scanbench {

struct Layout {
  Lane lane;
  std::uint64_t n;
  std::uint64_t tile;
  bool reduces;
  std::uint64_t key;  // Of this lane's random numbers.
  std::uint32_t index = 0;
  std::uint32_t lanes = 1;
};

// One lane of all elements. A shape finds exact_data in it, and changes what it likes.
using Column = std::vector<Bits>;

// A family has several rounds, each a scan of its own; or none, for a type or an operator that it does not suit.
struct Shape {
  std::uint32_t (*rounds)(const Layout&);
  void (*fill)(const Layout&, std::uint32_t round, Column&);
};

// In value_shapes.cpp.
extern const Shape kSmallValues, kSpecialValues, kConstants, kMarkerTotals, kMagnitudes, kMixedMagnitudes, kFactors;
extern const Shape kLanesApart;

// In record_shapes.cpp, for operators under which most elements change nothing.
extern const Shape kNearTies, kOneSidedValues, kTileEnds, kTileStarts, kInsideTiles;

}  // namespace scanbench
