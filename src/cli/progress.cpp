#include "cli/progress.h"

#include <fmt/core.h>

#include <utility>

#include "platform/system.h"

namespace scanbench {
namespace {

constexpr std::size_t kBarWidth = 16;
constexpr double kLogSeconds = 10;

}  // namespace

Progress::Progress(std::size_t total, bool stdout_is_taken)
    : total_(total),
      table_(stdout_is_taken ? stderr : stdout),
      on_terminal_(is_terminal(stderr)),
      start_(wall_seconds()) {}

void Progress::begin(std::size_t done, std::string work) {
  done_ = done;
  work_ = std::move(work);
  tick();
}

void Progress::tick() {
  if (work_.empty()) return;
  const double now = wall_seconds();
  const std::string state = fmt::format("{}/{} done, {:.0f} s: {}", done_, total_, now - start_, work_);
  if (on_terminal_) {
    // Cut to fit a narrow terminal, where a wrapped line could not be drawn over.
    const std::string bar(kBarWidth * done_ / total_, '#');
    std::fputs(fmt::format("\r[{:<{}}] {:.60}\x1B[K", bar, kBarWidth, state).c_str(), stderr);
    drawn_ = true;
  } else if (last_line_ == 0 || now - last_line_ >= kLogSeconds) {
    std::fputs((state + "\n").c_str(), stderr);
    last_line_ = now;
  }
}

// A reader that has gone away does not stop the run, whose result file still matters.
void Progress::print(const std::string& text) {
  erase();
  std::fputs(text.c_str(), table_);
  std::fflush(table_);
}

void Progress::erase() {
  if (std::exchange(drawn_, false)) std::fputs("\r\x1B[K", stderr);
}

}  // namespace scanbench
