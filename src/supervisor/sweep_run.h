// A timing run, or `verify`: a sweep's groups go to the worker, and their rows to the result file.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "supervisor/request.h"
#include "supervisor/result_store.h"
#include "supervisor/supervisor.h"

namespace scanbench {

// The profile that the user chose, or the device's shipped one.
Profile profile_for(const Request& request, const Description& device);

// Of a run that begins now. `groups` is the whole sweep, and `variables` what the user set for the worker.
Provenance provenance_of(const Request& request, const std::vector<Group>& groups, const Supervisor& supervisor,
                         const Profile& profile, const Environment& variables = {});

// Refuses an --out or a --save-output that would replace a file which the run needs, or each other.
void require_separate_files(const Request& request);

// For this file, as --resume and --force have it.
ResultStore store_for(const Request& request, const std::filesystem::path& path);

class SweepRun {
 public:
  struct Watcher {
    std::function<void(const Group&)> on_begin;
    std::function<void(const Activity&)> on_tick;
    std::function<void(const std::vector<CaseResult>&)> on_rows;
  };

  // Checks all that can be checked before the work, claims the files, and starts the worker unless one is `started`.
  SweepRun(const Request& request, std::optional<Supervisor> started);

  [[nodiscard]] const Description& device() const { return supervisor_.device(); }
  [[nodiscard]] const Profile& profile() const { return profile_; }
  [[nodiscard]] const ResultStore& store() const { return store_; }
  [[nodiscard]] const std::vector<CaseResult>& resumed_rows() const { return resumed_rows_; }
  [[nodiscard]] const std::vector<Group>& groups_to_run() const { return groups_; }

  // However it ends, the store has every finished group.
  void run(const Watcher& watcher);

 private:
  void take_finished(const std::vector<CaseResult>& earlier);

  std::vector<Group> groups_;
  std::optional<OutputClaim> saved_output_;
  ResultStore store_;
  Supervisor supervisor_;
  Profile profile_;
  std::vector<CaseResult> resumed_rows_;
};

}  // namespace scanbench
