#include "supervisor/supervisor.h"

#include <algorithm>

#include "base/error.h"
#include "platform/system.h"
#include "supervisor/worker_environment.h"

namespace scanbench {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr auto kTick = 100ms;

// The worker itself reports a scan that ends a little late. This leaves room for the eviction before the scan.
constexpr double kGraceSeconds = 1;

// For one step that is no scan: a compilation, or a batch of a transfer.
constexpr double kStepSeconds = 120;

}  // namespace

Supervisor::Supervisor(Settings settings, const Environment& variables)
    : settings_(std::move(settings)), chosen_(variables), environment_(worker_environment(variables)) {
  catch_stop_signals();
  start_worker();
}

void Supervisor::start_worker() {
  worker_.emplace(kWorkerArgument, with_own_shader_cache(environment_, chosen_));
  const auto answer = ask(settings_);
  if (const auto* death = std::get_if<Death>(&answer)) {
    throw Error(kNothingRan,
                "the Vulkan driver did not start: " + death->reason + ". Try another --device, or another driver.");
  }
  const auto& ready = std::get<Ready>(std::get<Message>(answer));
  if (!device().name.empty() && ready.device.name != device().name) {
    throw Error(kNothingRan, device().name + " did not come back after a failure; continue with --resume once it has");
  }
  ready_ = ready;
}

std::string Supervisor::end_worker(std::chrono::milliseconds patience) {
  std::string ending = worker_->end(patience);
  worker_.reset();
  return ending;
}

std::variant<Message, Supervisor::Death> Supervisor::ask(const Message& question) {
  worker_->send(encode(question));
  Activity activity;
  double silent_seconds = 0;
  for (auto last_tick = Clock::now();;) {
    const auto bytes = worker_->receive(kTick);
    if (stop_signal() != 0) {
      end_worker(0ms);
      throw Interrupted{stop_signal()};
    }
    if (Clock::now() - last_tick >= kTick) {
      try {
        on_tick(activity);
      } catch (...) {
        end_worker(0ms);
        throw;
      }
      last_tick = Clock::now();
    }
    if (bytes) {
      Message message = decode(*bytes);
      if (const auto* refusal = std::get_if<Refusal>(&message)) throw Error(refusal->exit_code, refusal->message);
      if (const auto* breakdown = std::get_if<Breakdown>(&message)) {
        end_worker(0ms);
        return Death{activity, Status::Crashed, breakdown->message};
      }
      if (!std::holds_alternative<Activity>(message)) return message;
      activity = std::get<Activity>(message);
      silent_seconds = 0;
      continue;
    }
    if (worker_->gone()) return Death{activity, Status::Crashed, "the worker process " + end_worker(5s)};

    // Counting ticks, not wall time, leaves out the time for which both processes were suspended.
    silent_seconds += std::chrono::duration<double>(kTick).count();
    const double limit =
        activity.scanning ? settings_.timeout_seconds : std::max(settings_.timeout_seconds, kStepSeconds);
    if (silent_seconds > limit + kGraceSeconds) {
      end_worker(0ms);
      return Death{activity, Status::Timeout,
                   activity.scanning ? fmt::format("one scan did not end within the --timeout of {} s", limit)
                                     : fmt::format("the driver did not answer for {} s, outside any scan", limit)};
    }
  }
}

std::vector<CaseResult> Supervisor::run(Group group) {
  std::vector<CaseResult> rows(group.jobs.size());
  for (std::size_t i = 0; i < rows.size(); ++i) group.jobs[i].index = i;

  Order order{std::move(group)};
  std::vector<Job>& remaining = order.group.jobs;
  while (!remaining.empty()) {
    if (!worker_) start_worker();
    auto answer = ask(order);
    if (auto* message = std::get_if<Message>(&answer)) {
      auto& done = std::get<std::vector<CaseResult>>(*message);
      for (std::size_t i = 0; i < remaining.size(); ++i) rows[remaining[i].index] = std::move(done.at(i));
      break;
    }

    // A death in no case's name gets one more try, with the compilations named too. A second fails the whole group.
    const Death& death = std::get<Death>(answer);
    const Activity& last = death.activity;
    if (!last.job && !std::exchange(order.one_at_a_time, true)) continue;
    const auto is_blamed = [&](const Job& job) { return last.job.value_or(job.index) == job.index; };
    for (const Job& job : remaining) {
      if (!is_blamed(job)) continue;
      const Names command = last.job ? last.repeat : repeat_command(settings_, order.group, job, job.id.params);
      rows[job.index] = {job.id, {job.id.params}, Failed{death.status, death.reason, last.job ? last.n : 0, command}};
    }
    std::erase_if(remaining, is_blamed);
  }
  return rows;
}

}  // namespace scanbench
