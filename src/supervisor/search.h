// Searches one kernel's declared parameters for the fastest, size after size.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "supervisor/supervisor.h"

namespace scanbench {

struct TuningStep {
  CaseResult winner;  // Measured; or, if no variant passed, why the default did not.
  double default_ns = 0;
  std::size_t tried = 0;
  std::vector<CaseResult> dropped;  // Variants that failed.
};

class ParameterSearch {
 public:
  ParameterSearch(Supervisor& supervisor, const std::vector<Parameter>& parameters);

  // For a group with the kernel's one job. It spends about `seconds`, though it always runs one round at its first
  // size, times the default and the last winner, and verifies the winner.
  TuningStep best_at(const Group& group, double seconds);

 private:
  std::vector<CaseResult> run_rounds(const Group& group, double deadline);
  [[nodiscard]] std::size_t round_size(double deadline) const;
  std::vector<CaseResult> measure(Group group, const std::vector<Params>& variants, std::uint64_t seed);
  bool conforms(Group group, const Params& params);
  void drop(const CaseResult& row);

  Supervisor& supervisor_;
  std::vector<Params> candidates_;
  Params leader_;                      // The winner at the last size.
  std::map<Params, Failed> failures_;  // At any size so far.
  std::set<Params> too_slow_;
  std::set<Params> conforming_;
  double seconds_per_case_ = 0;  // In the last round or finals.
  TuningStep step_;
};

}  // namespace scanbench
