// The result file: reading one, and building its text while a run adds to it.
#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <vector>

#include "results/case_result.h"
#include "results/provenance.h"

namespace scanbench {

struct ResultFile {
  Provenance provenance;
  std::vector<CaseResult> rows;
};

ResultFile parse_results(const std::string& text);
ResultFile read_results(const std::filesystem::path& path);

// Keeps the rows as text, so that saving is only writing.
class ResultText {
 public:
  // `paths` are those that the user gave, for public_text.
  void add(CaseResult row, const Names& paths = {});
  [[nodiscard]] std::string with(const Provenance& provenance) const;

 private:
  std::array<std::string, 3> sections_;
};

}  // namespace scanbench
