#include "cli/progress.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/quoting.h"
#include "platform/native.h"
#include "platform/streams.h"
#include "platform/system.h"

namespace scanbench {
namespace {

constexpr std::size_t kBarWidth = 10;
constexpr double kLogSeconds = 10;

// Before this, too little is known to tell the time left.
constexpr double kFirstSeconds = 1;
constexpr double kFirstShare = 0.001;

std::string duration(double seconds) {
  if (seconds < 90) return fmt::format("{:.0f} s", std::ceil(seconds));
  return seconds < 90 * 60 ? fmt::format("{:.0f} min", seconds / 60) : fmt::format("{:.1f} h", seconds / 3600);
}

}  // namespace

std::string heading(const Description& device, const Profile& profile) {
  std::string text =
      fmt::format("{}, driver {} {}, profile {}\n", device.name, device.driver, device.driver_version, profile.name);
  if (device.is_cpu()) text += "This Vulkan driver runs on the CPU: the figures are a CPU's, not a GPU's.\n";
  if (!profile.tunings.empty() && !profile.is_for(device)) {
    text += "The profile was tuned on another device: " + profile.device + "\n";
  }
  return text + "\n";
}

// A case has a fixed cost, and one for each byte. They are about equal at this size.
double effort_of(const Group& group, const Description& device) {
  const double equal_bytes = device.is_cpu() ? 32e6 : 256e6;
  const Problem& problem = group.workload().problem;
  const auto bytes = static_cast<double>(problem.n * problem.input_bytes());
  return static_cast<double>(group.jobs.size()) * (1 + bytes / equal_bytes);
}

Progress::Progress(std::size_t steps, double effort, bool stdout_is_taken)
    : total_{steps, effort}, table_(stdout_is_taken ? stderr : stdout), start_seconds_(wall_seconds()) {}

void Progress::begin(std::string work, std::size_t steps, double effort) {
  done_ = {done_.steps + under_way_.steps, done_.effort + under_way_.effort};
  under_way_ = {steps, effort};
  work_ = std::move(work);
  tick("", 0);
}

void Progress::tick(const std::string& stage, double done) {
  if (work_.empty()) return;
  const double seconds = wall_seconds() - start_seconds_;
  share_ = std::clamp((done_.effort + done * under_way_.effort) / total_.effort, share_, 1.0);
  const bool can_tell = seconds > kFirstSeconds && share_ > kFirstShare && share_ < 1;
  status_.show(share_, fmt::format("{:.0f}%{}, {}/{} done: {}", std::floor(100 * share_),
                                   can_tell ? ", about " + duration(seconds * (1 - share_) / share_) + " left" : "",
                                   done_.steps, total_.steps, trimmed(stage + " " + work_)));
}

void Progress::print(const std::string& text) {
  status_.erase();
  print_text(text, table_);
}

void StatusLine::show(double share, const std::string& state) {
  if (is_terminal(stderr)) {
    // Cut to fit a narrow terminal, where a wrapped line could not be drawn over.
    const std::string bar(static_cast<std::size_t>(kBarWidth * std::min(1.0, share)), '#');
    print_bytes(fmt::format("\r[{:<{}}] {:.66}\x1B[K", bar, kBarWidth, on_one_line(state)), stderr);
    drawn_ = true;
  } else if (wall_seconds() >= next_line_seconds_) {
    print_text(state + "\n", stderr);
    next_line_seconds_ = wall_seconds() + kLogSeconds;
  }
}

void StatusLine::erase() {
  if (std::exchange(drawn_, false)) print_bytes("\r\x1B[K", stderr);
}

}  // namespace scanbench
