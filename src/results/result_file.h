// The result file: reading one, and building its text while a run adds to it.
#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <vector>

#include "results/provenance.h"
#include "results/row.h"

namespace scanbench {

struct Results {
  Provenance provenance;
  std::vector<Row> rows;
};

Results parse_results(const std::string& text);
Results read_results(const std::filesystem::path& path);

// Keeps the rows as text, so that saving is only writing.
class ResultText {
 public:
  void add(const Row& row);
  [[nodiscard]] std::string with(const Provenance& provenance) const;

 private:
  std::array<std::string, 3> sections_;
};

}  // namespace scanbench
