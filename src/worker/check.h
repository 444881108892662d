// Verification: every element of the output, the guards around it, and the input, after a scan of known data.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>

#include "scan/reference.h"
#include "worker/group_run.h"
#include "worker/transfer.h"

namespace scanbench {

class Checker {
 public:
  explicit Checker(GroupRun& group) : group_(group), problem_(group.workload().problem) {}

  // Checks every live case on exact data that none of them has seen.
  void check_fresh_data();

  // Checks them on the case's own data, which then stays loaded: the user's, real values for floats, or exact data.
  void check_own_data();

  // For floats, while the own data is loaded: notes whether this many more scans give the same bits.
  void check_reproducibility(std::uint32_t scans);

 private:
  void check_all(Data data, bool is_own);
  void load(Arrays& arrays);
  void check_case(CaseRun& run, bool is_own);
  void poison_and_run(CaseRun& run);
  Findings compare(Arrays& arrays, Side side, const Reference& reference, std::uint64_t count, std::uint64_t tile);
  void check_output_guards(Arrays& arrays, std::uint64_t outputs) const;
  void check_input(Arrays& arrays);
  void save_output(Arrays& arrays, std::uint64_t outputs);
  [[nodiscard]] Transfer transfer(Arrays& arrays, Side side, std::uint64_t count) const;
  [[nodiscard]] std::uint32_t poison() const;
  [[nodiscard]] Data fresh_data() const;

  GroupRun& group_;
  Problem problem_;
  std::uint32_t checks_ = 0;
  Data data_;
  std::unique_ptr<Reference> reference_;
  std::map<Arrays*, std::uint64_t> loaded_;  // The digest of each input that holds data_.
};

}  // namespace scanbench
