// The cases of a group, prepared and side by side. One that fails drops out, and the others go on.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "execution/worker.h"

namespace scanbench {

// One case while it runs. Its outcome is the failure if there is one, else what the checks and the timing found.
struct CaseRun {
  const Job* job;
  Names repeat;  // As in Failed.
  bool runs_on_device = true;
  VariantFacts variant;
  std::unique_ptr<Runner> runner;
  std::string data;              // As in Failed, for the data in use.
  std::string pattern;           // As in Search, for the data in use.
  double last_scan_seconds = 0;  // Wall time, with the eviction.

  std::optional<Failed> failure;
  Verified verified;
  std::optional<Measured> measured;
};

class GroupRun {
 public:
  // With `kept`, the group's one case finds the state that earlier groups left there.
  GroupRun(Worker& worker, const Group& group, std::shared_ptr<KeptState>* kept = nullptr);

  [[nodiscard]] Worker& worker() const { return worker_; }
  [[nodiscard]] Announcer& announcer() const { return worker_.announcer; }
  [[nodiscard]] const Group& order() const { return group_; }
  [[nodiscard]] const Limits& limits() const { return limits_; }
  [[nodiscard]] const Case& workload() const { return group_.workload(); }

  [[nodiscard]] bool inherits_state() const { return kept_ != nullptr; }

  // Gives the case a new runner, with new state.
  void renew(CaseRun& run);

  // Those that have not failed.
  std::vector<CaseRun*> live();

  // Runs `action` in the case's name. A Failure that it throws ends the case.
  void attempt(CaseRun& run, const std::function<void()>& action);

  // Attempts it for each live case, as equal parts of the Stage under way.
  void attempt_each(const std::function<void(CaseRun&)>& action);

  // Within an attempt: times a scan, under the timeout.
  Timing scan(CaseRun& run, std::uint32_t warm_ups = 0);

  // One for each job, in order.
  [[nodiscard]] std::vector<CaseResult> rows() const;

 private:
  void prepare(CaseRun& run);
  [[nodiscard]] Failed failure_of(const CaseRun& run, const Failure& failure) const;
  double seconds_for_smaller(const Runnable& runnable, const LengthBounds& sizes, std::uint64_t n);

  Worker& worker_;
  const Group& group_;
  Limits limits_;
  std::map<Backend*, std::unique_ptr<Workspace>> workspaces_;
  std::shared_ptr<KeptState>* kept_;
  std::vector<CaseRun> runs_;
};

}  // namespace scanbench
