// The tiles of a scan down columns, for a kernel that stands on column_tile.glsl.
// kernels/include/detail/column_grid.glsl explains the words, and the export's schedule.h.in and plan.lua.in repeat
// this arithmetic.
#pragma once

#include <cstdint>

#include "plan/schedule.h"

namespace scanbench {

struct ColumnGrid {
  std::uint64_t stream_entries = 0;
  std::uint64_t bands = 0;
  std::uint64_t tiles = 0;
  std::uint64_t statuses = 0;
};

// For a pass over `count` elements, which are whole entries of the batch.
ColumnGrid column_grid(const Problem& problem, const Tiling& tiling, std::uint64_t count);

}  // namespace scanbench
