#include "results/row.h"

#include "results/statistics.h"

namespace scanbench {

double Measured::median_ns() const { return summarize(samples_ns).median; }

const Verified* Row::verified() const {
  return measured() != nullptr ? &measured()->verified : std::get_if<Verified>(&outcome);
}

Case Row::shown() const {
  Case sized = id;
  if (failure() != nullptr && !id.has_size()) sized.problem.n = failure()->at_n;
  return sized;
}

double Row::median_ns() const { return measured() != nullptr ? measured()->median_ns() : 0; }

double Row::bytes_per_second() const {
  const Problem& problem = id.problem;
  const std::uint64_t outputs = id.role() == Role::Copy ? problem.n : problem.outputs();
  return static_cast<double>((problem.n + outputs) * info(problem.type).bytes) / median_ns() * 1e9;
}

double Row::items_per_second() const { return static_cast<double>(id.problem.n) / median_ns() * 1e9; }

std::string in_brief(const Failed& failure) { return name_of(failure.status) + ": " + split(failure.reason, '\n')[0]; }

}  // namespace scanbench
