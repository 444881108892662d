// How each pattern of patterns.cpp shapes its data, one lane at a time.
#pragma once

#include <cstdint>
#include <vector>

#include "problem/component.h"

namespace scanbench {

struct Layout {
  Component lane;
  std::uint64_t n;
  std::uint64_t tile;
  bool reduces;
  std::uint64_t key;  // Of this lane's random numbers.
  std::uint32_t index = 0;
  std::uint32_t lanes = 1;
};

// One lane of all elements. A fill finds exact_data in it, and changes what it likes.
using Column = std::vector<Bits>;

// A pattern has several rounds, each a scan of its own; or none, for a type or an operator that it does not suit.
struct PatternFill {
  std::uint32_t (*variations)(const Layout&);
  void (*write)(const Layout&, std::uint32_t variation, Column&);
};

// In value_shapes.cpp.
extern const PatternFill kSmallValues, kSpecialValues, kConstants, kMarkerTotals, kMagnitudes, kMixedMagnitudes,
    kFactors;
extern const PatternFill kLanesApart;

// In record_shapes.cpp, for operators under which most elements change nothing.
extern const PatternFill kNearTies, kOneSidedValues, kTileEnds, kTileStarts, kInsideTiles;

}  // namespace scanbench
