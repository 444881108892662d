// Judges a new run against a base run, case by case.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "results/row.h"

namespace scanbench {

// From the worst to the harmless. The first three count against the new run.
enum class Verdict { Slower, Failed, Missing, Inconclusive, Faster, Same, Added, Unmeasured };

const Names& names_of(Verdict);

struct Change {
  std::string name;
  Verdict verdict = Verdict::Same;
  double base_ns = 0;  // Medians; 0 for a side with no time.
  double new_ns = 0;
  double ratio_low = 0;  // The interval of new over base.
  double ratio_high = 0;
  std::string note;

  [[nodiscard]] bool compared() const { return base_ns > 0 && new_ns > 0; }
  [[nodiscard]] bool counts_against() const { return verdict <= Verdict::Missing; }
};

struct Comparison {
  std::string base_title;
  std::string new_title;
  double threshold = 0;
  bool strict = false;
  std::vector<std::string> warnings;
  std::vector<Change> changes;  // The worst verdicts first.

  [[nodiscard]] std::size_t count(Verdict verdict) const;
  [[nodiscard]] int exit_code() const;
};

// With `ignore_params`, the fastest of the rows that differ only in parameters stands for them all.
std::vector<Change> compare_rows(const std::vector<Row>& base, const std::vector<Row>& changed, double threshold,
                                 bool ignore_params);

enum class Format { Text, Markdown, Junit, Json };

const Names& names_of(Format);

std::string format_comparison(const Comparison& comparison, Format format);

}  // namespace scanbench
