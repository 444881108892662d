// The table that people read, printed a group at a time.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "results/case_result.h"

namespace scanbench {

// "98.7%", or "-".
std::string share_of_copy(const Measured& measured);

class Table {
 public:
  explicit Table(bool timed);

  // Before anything is printed: makes room for a case to come.
  void fit(const Case& id);

  [[nodiscard]] std::string header() const;

  // The rows of one group. If several scans ran, the fastest is marked, with any that it cannot be told from.
  [[nodiscard]] std::string lines(const std::vector<CaseResult>& rows) const;

 private:
  [[nodiscard]] std::string padded(const Names& cells) const;

  bool timed_;
  std::vector<std::size_t> widths_;
};

}  // namespace scanbench
