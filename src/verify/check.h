// Checks the cases of a group at its size, on one set of data after another. A case that fails is run again, to find
// out what kind of failure it is.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "data/patterns.h"
#include "verify/diagnosis.h"
#include "verify/guarded_arrays.h"

namespace scanbench {

class Checker {
 public:
  explicit Checker(GroupRun& group) : group_(group), problem_(group.workload().problem), arrays_(group) {}

  // Checks every live case on exact data that none of them has seen.
  void check_fresh_data();

  // Checks them on the case's own data, which then stays loaded: the user's, real values for floats, or exact data.
  void check_own_data();

  // For floats, while the own data is loaded: notes whether this many more scans give the same bits.
  void check_reproducibility(std::uint32_t scans);

  // Checks one case on the patterns, or on the one that is named. Their data depends on its tile.
  void check_patterns(CaseRun& run, Coverage coverage, std::string_view only = {});

  // Of the last wrong output.
  [[nodiscard]] const std::optional<Symptoms>& symptoms() const { return symptoms_; }
  [[nodiscard]] std::uint32_t checks() const { return checks_; }

  bool replays = true;  // Not worth the time if the message will not be shown.

 private:
  void use(Data data, std::uint32_t number, std::string_view pattern = {});
  void check_all(Data data, bool is_own);
  void check(CaseRun& run, bool is_own);
  void require_range(const Findings& findings) const;
  Symptoms examine(CaseRun& run, const Findings& findings);
  Replay replay(CaseRun& run);
  [[nodiscard]] Data fresh_data() const;

  GroupRun& group_;
  Problem problem_;
  GuardedArrays arrays_;
  std::uint32_t checks_ = 0;
  std::string_view pattern_;
  std::optional<Contents> previous_;  // Of the check before this one.
  std::optional<Symptoms> symptoms_;
};

}  // namespace scanbench
