// Runs groups in a worker process. A hang, a crash or a lost device is put down to its case, and the group runs again
// without that case in a new worker.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <vector>

#include "platform/process.h"
#include "protocol/protocol.h"

namespace scanbench {

// Thrown after SIGINT or SIGTERM, once the worker is gone.
struct Interrupted {
  int signal;
};

class Supervisor {
 public:
  // Starts the first worker, or throws an Error if there is no device to run on. Workers get the tool's environment,
  // with `variables` on top.
  explicit Supervisor(Settings settings, const Environment& variables = {});

  [[nodiscard]] const Settings& settings() const { return settings_; }
  [[nodiscard]] const Description& device() const { return ready_.device; }
  [[nodiscard]] const Environment& environment() const { return environment_; }

  // Those that the device can run, with lavapipe's three unless the environment fixes its width.
  [[nodiscard]] std::set<std::uint32_t> subgroup_sizes() const;

  // One row for each job, in order.
  std::vector<CaseResult> run(Group group);

  // Names the jobs of the next groups, so that the worker can compile them on the cores that one group leaves idle.
  void expect(std::vector<Job> upcoming) { upcoming_ = std::move(upcoming); }

  // Called several times a second while it waits. An exception from it ends the worker.
  std::function<void(const Activity&)> on_tick = [](const Activity& /*activity*/) {};

 private:
  // What the worker was doing when it ended or was ended, and why.
  struct Death {
    Activity activity;
    Status status;
    std::string reason;
  };

  [[nodiscard]] bool has_other_widths() const;
  [[nodiscard]] std::uint32_t width_for(const Job& job) const;
  std::vector<CaseResult> run_in_worker(Group group);
  void start_worker();
  std::variant<Message, Death> ask(const Message& question);
  std::optional<ChildProcess>& worker() { return workers_[width_]; }
  std::string end_worker(std::chrono::milliseconds patience);

  Settings settings_;
  Environment chosen_;
  Environment environment_;
  Ready ready_;
  // lavapipe has one subgroup size in a process, so it gets a worker for each. 0 is the device as it comes.
  std::map<std::uint32_t, std::optional<ChildProcess>> workers_;
  std::uint32_t width_ = 0;
  std::vector<Job> upcoming_;
  bool looks_ahead_ = true;  // Until a worker dies in no case's name, which an upcoming job may do again and again.
};

}  // namespace scanbench
