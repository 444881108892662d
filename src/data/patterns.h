// Families of data. Each is shaped to show one kind of mistake that ordinary data hides.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "data/data.h"

namespace scanbench {

// Each takes in those before it. Only Basic suits any size: the others hold their data in memory.
enum class Coverage { Basic, TileEdges, Full };

struct DataSet {
  std::string_view pattern;  // Completes "it fails on ...".
  std::uint32_t number;      // Tells it from the problem's other sets, and does not depend on the coverage.
  std::function<Data()> make;
};

// exact_data or real_data, fitted to the problem's segments, direction and mode.
Data ordinary_data(const Problem& problem, std::uint64_t seed, bool is_real = false);

// The sets to check beyond ordinary data, for a kernel that scans `tile` elements at a time.
std::vector<DataSet> data_sets(const Problem& problem, std::uint64_t tile, std::uint64_t seed, Coverage coverage);

}  // namespace scanbench
