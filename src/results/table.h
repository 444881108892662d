// The table that people read, printed a group at a time.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "results/row.h"

namespace scanbench {

class Table {
 public:
  explicit Table(bool timed) : timed_(timed) {}

  // Before anything is printed: makes room for a row to come.
  void fit(const Row& row);

  [[nodiscard]] std::string header() const;

  // The rows of one group. If several scans ran, the fastest is marked, with any that it cannot be told from.
  [[nodiscard]] std::string lines(const std::vector<Row>& rows) const;

 private:
  [[nodiscard]] std::string axes(const std::vector<std::string>& cells) const;

  bool timed_;
  std::vector<std::size_t> widths_{6, 4, 2, 4, 5, 1};
};

}  // namespace scanbench
