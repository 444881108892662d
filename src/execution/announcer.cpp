#include "execution/announcer.h"

#include <algorithm>

namespace scanbench {

void Announcer::reach(double share) {
  activity.done = std::max(activity.done, start_ + width_ * std::min(share, 1.0));
  show_life();
}

Stage::Stage(Announcer& announcer, double share, const std::string& name)
    : announcer_(announcer),
      outer_start_(announcer.start_),
      outer_width_(announcer.width_),
      outer_name_(announcer.activity.stage) {
  announcer.start_ = announcer.activity.done;
  announcer.width_ = std::min(share * outer_width_, outer_start_ + outer_width_ - announcer.start_);
  if (name.empty()) return;
  announcer.activity.stage = name;
  announcer.show_life();
}

Stage::~Stage() {
  announcer_.activity.done = announcer_.start_ + announcer_.width_;
  announcer_.activity.stage = std::move(outer_name_);
  announcer_.start_ = outer_start_;
  announcer_.width_ = outer_width_;
}

}  // namespace scanbench
