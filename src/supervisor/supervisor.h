// Runs groups in a worker process. A hang, a crash or a lost device is put down to its case, and the group runs again
// without that case in a new worker.
#pragma once

#include <functional>
#include <optional>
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
  // Starts the first worker, or throws an Error if there is no device to run on.
  explicit Supervisor(Settings settings);

  [[nodiscard]] const Description& device() const { return device_; }

  // One row for each case, in order.
  std::vector<Row> run(Group group);

  // Called several times a second while it waits.
  std::function<void()> on_tick = [] {};

 private:
  // What the worker was doing when it ended or was ended, and why.
  struct Death {
    Activity activity;
    Status status;
    std::string reason;
  };

  void start_worker();
  std::variant<Message, Death> ask(const Message& question);
  std::string end_worker(std::chrono::milliseconds patience);

  Settings settings_;
  Description device_;
  std::optional<ChildProcess> worker_;
};

}  // namespace scanbench
