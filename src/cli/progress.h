// A run's output for people: its table, and on stderr a bar on a terminal, or plain lines in a log.
#pragma once

#include <cstdio>
#include <string>
#include <vector>

#include "cases/profile.h"
#include "protocol/protocol.h"

namespace scanbench {

// The lines above a table.
std::string heading(const Description& device, const Profile& profile);

// A guess at how long a group takes on the device, in no unit: only ratios matter.
double effort_of(const Group& group, const Description& device);

// What is under way, on stderr.
class StatusLine {
 public:
  StatusLine() = default;
  StatusLine(const StatusLine&) = delete;
  StatusLine& operator=(const StatusLine&) = delete;
  ~StatusLine() { erase(); }

  void show(double share, const std::string& state);
  void erase();

 private:
  double next_line_seconds_ = 0;
  bool drawn_ = false;
};

class Progress {
 public:
  // The table goes to stderr when stdout is taken by a file's contents.
  Progress(std::size_t steps, double effort, bool stdout_is_taken);

  // Ends the work under way, and begins the next `steps`.
  void begin(std::string work, std::size_t steps, double effort);

  // `done` is the share of the work under way.
  void tick(const std::string& stage, double done);
  void print(const std::string& text);

 private:
  struct Amount {
    std::size_t steps = 0;
    double effort = 0;
  };

  Amount total_, done_, under_way_;
  std::FILE* table_;
  double start_seconds_;
  double share_ = 0;  // Of all the effort. It never goes back, even when a group runs again.
  std::string work_;
  StatusLine status_;
};

}  // namespace scanbench
