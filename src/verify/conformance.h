// What `verify` does with a group, and how a timing run comes to the same verdict.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "execution/worker.h"

namespace scanbench {

// The group's own, and at edge-case sizes the other variants that are known beforehand.
std::vector<Job> jobs_to_compile(const Worker& worker, const Group& group);

// It keeps what it has found, since a sweep meets a variant at many sizes.
class Conformance {
 public:
  explicit Conformance(Worker& worker) : worker_(worker) {}

  // One row for each case, in order: at the group's size, or at edge-case sizes if it has none.
  std::vector<CaseResult> verify(const Group& group);

  // Gives each measured row's variant the trials of `verify --effort 0`, and takes away the time of one that fails.
  void screen(const Group& group, std::vector<CaseResult>& rows);

 private:
  struct Verdict {
    std::optional<Failed> failure;
    std::vector<Warning> notes;
    std::uint64_t largest_n = 0;
  };

  std::vector<CaseResult> verify_at_size(const Group& group);
  Verdict screen_variant(Group group, const Job& job);
  std::vector<Warning> try_swapped_operands(const Group& group, Job job);

  Worker& worker_;
  std::map<std::string, Verdict> screened_;              // By variant.
  std::map<std::string, std::vector<Warning>> swapped_;  // By the name of the case that was tried.
};

}  // namespace scanbench
