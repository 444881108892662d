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

struct Interval {
  double low = 0;
  double high = 0;
};

// Without the lowest and the highest tenth. Where samples fall into two clusters, the median jumps between them, and
// this does not.
double trimmed_mean(std::vector<double> samples);

double geometric_mean(const std::vector<double>& values);

// Student's t-interval, on logarithms, for the geometric mean of `changed` over that of `base`. Each end is on the
// wrong side of the truth with the chance `risk`. It needs three values in all, and one of each.
Interval ratio_interval(const std::vector<double>& base, const std::vector<double>& changed, double risk);

// The value that Student's t exceeds with the chance `tail`, which is at most a half.
double student_quantile(double tail, std::size_t degrees);

}  // namespace scanbench
