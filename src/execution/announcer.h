// Tells the supervisor what the worker is doing, and how far it has got.
#pragma once

#include <functional>
#include <string>

#include "protocol/protocol.h"

namespace scanbench {

class Announcer {
 public:
  explicit Announcer(std::function<void(const Activity&)> send) : send_(std::move(send)) {}

  // Sends `activity`. Long work calls this or reach() now and then, or it would be taken for a hang.
  void show_life() const { send_(activity); }

  // Says that this share of the innermost Stage is done.
  void reach(double share);

  Activity activity;

 private:
  friend class Stage;

  std::function<void(const Activity&)> send_;
  double start_ = 0;  // The innermost Stage's stretch of the group's work.
  double width_ = 1;
};

// While it lives, the work under way is the next `share` of the Stage around it, or of the whole group.
class Stage {
 public:
  Stage(Announcer& announcer, double share, const std::string& name = "");
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;
  ~Stage();

 private:
  Announcer& announcer_;
  double outer_start_;
  double outer_width_;
  std::string outer_name_;
};

}  // namespace scanbench
