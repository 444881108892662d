#include "plan/column_grid.h"

#include <algorithm>

namespace scanbench {

ColumnGrid column_grid(const Problem& problem, const Tiling& tiling, std::uint64_t count) {
  const std::uint64_t length = problem.segments.length, columns = problem.segments.columns;
  const std::uint64_t vector = 16 / problem.output_bytes(), sector = 2 * vector;
  const bool is_aligned = columns % sector == 0;
  const std::uint64_t width =
      (columns <= tiling.strip && !tiling.walks) || is_aligned ? tiling.strip : tiling.strip + 2 - sector - vector;
  const std::uint64_t team = tiling.walks ? tiling.strip : std::min(columns, tiling.strip);
  const std::uint64_t band_rows = tiling.tile / tiling.span / team * tiling.span;

  const std::uint64_t entries = count / (length * columns);
  // For the sectors at a stream's ends.
  const std::uint64_t spare_rows = is_aligned ? 0 : divide_up(2 * sector, columns);

  // Short streams keep the running tiles close together, and those of one band need no look-back. So they are the
  // shortest that nearly fill the bands, the last stream's too. Empty rows cost most where a vector has many elements.
  const std::uint64_t most_rows = entries * length + entries * length / (3 * vector);
  ColumnGrid grid;
  for (std::uint64_t room = tiling.walks ? 2 * band_rows : band_rows;; room += band_rows) {
    grid.stream_entries = std::max<std::uint64_t>(std::min((room - std::min(spare_rows, room)) / length, entries), 1);
    grid.bands = tiling.walks ? 1 : divide_up(grid.stream_entries * length + spare_rows, band_rows);
    const std::uint64_t streams = divide_up(entries, grid.stream_entries);
    if (tiling.walks || streams <= 1 || streams * grid.bands <= most_rows / band_rows) break;
  }
  const std::uint64_t chains = divide_up(entries, grid.stream_entries) * divide_up(columns, width);
  grid.tiles = grid.bands * chains;
  grid.statuses = (grid.bands - 1) * chains * divide_up(team, 16) * 16;
  return grid;
}

}  // namespace scanbench
