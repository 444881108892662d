// Judges a new run against a base run, case by case.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "results/change.h"
#include "results/provenance.h"

namespace scanbench {

struct Comparison {
  std::string base_title;
  std::string new_title;
  double threshold = 0;
  bool strict = false;
  std::vector<std::string> warnings;
  std::vector<Change> changes;  // The worst verdicts first.

  [[nodiscard]] std::size_t count(Verdict verdict) const;
  [[nodiscard]] int exit_code() const;

  // Whether the time of any scan got a verdict. The copy beside the scans counts only if it is alone.
  [[nodiscard]] bool decided() const;
};

// With `ignore_params`, the fastest of the rows that differ only in parameters stands for them all. With `filters`,
// only the cases count whose names hold one of these regular expressions.
std::vector<Change> compare_rows(const std::vector<CaseResult>& base, const std::vector<CaseResult>& changed,
                                 double threshold, bool ignore_params, const Names& filters = {});

// Says of a change when its copy moved too, and puts the worst first. `copies` names each one's copy.
void put_in_context(std::vector<Change>& changes, const Names& copies);

// "the new run has another profile: ..."
std::string describe(const Difference& from_base_to_new);

enum class Format { Text, Markdown, Junit, JsonText };

const Names& names_of(Format);

std::string format_comparison(const Comparison& comparison, Format format);

}  // namespace scanbench
