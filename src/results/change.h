// How one case changed between a base run and a new one.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "results/case_result.h"

namespace scanbench {

// From the worst to the harmless. The first three count against the new run.
enum class Verdict { Slower, Failed, Missing, Inconclusive, Faster, Same, Added, Unmeasured };

const Names& names_of(Verdict);

struct Criteria {
  double threshold = 0;
  std::size_t cases = 1;   // All that are judged. The chance of a false alarm is shared among them.
  bool in_rounds = false;  // The cases are sampled until they are decided, as by `ab`.
};

struct Change {
  std::string name;
  Verdict verdict = Verdict::Same;
  double base_ns = 0;  // 0 for a side with no time.
  double new_ns = 0;
  double ratio_low = 0;  // The interval of new over base.
  double ratio_high = 0;
  std::string note;
  Role role = Role::Scan;
  std::optional<Status> status;  // Of the new side, if it did not pass.
  std::size_t processes = 0;     // Of both sides together.
  bool not_slower = false;       // That much is certain, even if the verdict is not.
  bool fails_on_both = false;

  [[nodiscard]] bool compared() const { return base_ns > 0 && new_ns > 0; }

  // The host's own speed says nothing of a GPU or its driver, and varies widely.
  [[nodiscard]] bool gates() const { return role != Role::Cpu; }
  [[nodiscard]] bool counts_against() const { return gates() && verdict <= Verdict::Missing; }
  [[nodiscard]] bool undecided() const { return gates() && verdict == Verdict::Inconclusive; }
};

// Either row may be null, but not both.
Change judge(const CaseResult* base, const CaseResult* changed, const Criteria& criteria);

// For cases that are sampled until they are decided.
inline Criteria criteria_for_rounds(double threshold, std::size_t cases) { return {threshold, cases, true}; }

}  // namespace scanbench
