#pragma once

#include <cstddef>
#include <vector>

namespace scanbench {

// With fewer samples, not even their whole range covers the median 95% of the time.
constexpr std::size_t kSamplesForInterval = 6;

struct Summary {
  double median = 0;
  double lower_quartile = 0;
  double upper_quartile = 0;
  double low = 0;  // The 95% confidence interval of the median, from order statistics: it assumes no distribution.
  double high = 0;
};

// All zero for no samples.
Summary summarize(std::vector<double> samples);

// Without the lowest and the highest tenth. Where samples fall into two clusters, the median jumps between them, and
// this does not.
double trimmed_mean(std::vector<double> samples);

}  // namespace scanbench
