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

constexpr const char* kLavapipe = "llvmpipe";
constexpr const char* kLavapipeWidth = "LP_NATIVE_VECTOR_WIDTH";  // In bits.

}  // namespace

Supervisor::Supervisor(Settings settings, const Environment& variables)
    : settings_(std::move(settings)), chosen_(variables), environment_(worker_environment(variables)) {
  catch_stop_signals();
  start_worker();
}

void Supervisor::start_worker() {
  Environment environment = environment_;
  Settings settings = settings_;
  if (width_ > 0) {
    environment[kLavapipeWidth] = std::to_string(32 * width_);
    settings.device = kLavapipe;  // Its whole name has the width in it.
  }
  worker().emplace(kWorkerArgument, with_own_shader_cache(environment, chosen_));
  const auto answer = ask(settings);
  if (const auto* death = std::get_if<Death>(&answer)) {
    throw Error(kNothingRan,
                "the Vulkan driver did not start: " + death->reason + ". Try another --device, or another driver.");
  }
  if (width_ > 0) return;
  const auto& ready = std::get<Ready>(std::get<Message>(answer));
  if (!device().name.empty() && ready.device.name != device().name) {
    throw Error(kNothingRan, device().name + " did not come back after a failure; continue with --resume once it has");
  }
  ready_ = ready;
}

std::string Supervisor::end_worker(std::chrono::milliseconds patience) {
  std::string ending = worker()->end(patience);
  worker().reset();
  return ending;
}

std::variant<Message, Supervisor::Death> Supervisor::ask(const Message& question) {
  worker()->send(encode(question));
  Activity activity;
  double silent_seconds = 0;
  for (auto last_tick = Clock::now();;) {
    const auto bytes = worker()->receive(kTick);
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
    if (worker()->gone()) return Death{activity, Status::Crashed, "the worker process " + end_worker(5s)};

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

bool Supervisor::has_other_widths() const {
  return device().driver == kLavapipe && !environment_.contains(kLavapipeWidth);
}

std::set<std::uint32_t> Supervisor::subgroup_sizes() const {
  std::set<std::uint32_t> sizes = has_other_widths() ? std::set<std::uint32_t>{4, 8, 16} : std::set<std::uint32_t>();
  const Limits& limits = device().limits;
  for (std::uint32_t size = std::max(limits.min_subgroup_size, 1U); size <= limits.max_subgroup_size; size *= 2)
    sizes.insert(size);
  return sizes;
}

std::uint32_t Supervisor::width_for(const Job& job) const {
  const std::uint32_t size = job.choice().subgroup_size;
  return has_other_widths() && size != device().limits.subgroup_size && subgroup_sizes().contains(size) ? size : 0;
}

std::vector<CaseResult> Supervisor::run(Group group) {
  std::map<std::uint32_t, std::vector<std::size_t>> by_width;
  for (std::size_t i = 0; i < group.jobs.size(); ++i) {
    Job& job = group.jobs[i];
    for (const std::uint32_t size : subgroup_sizes()) {
      if (!job.assumes.take_subgroups_of(device().limits.subgroup_size) && job.assumes.take_subgroups_of(size))
        job.fallback_subgroup_size = size;
    }
    // A baseline or a function is timed beside the first case.
    by_width[width_for(job.id.role() == Role::Scan && job.has_shaders ? job : group.jobs[0])].push_back(i);
  }
  std::vector<CaseResult> rows(group.jobs.size());
  for (const auto& [width, places] : by_width) {
    Group part = group;
    part.jobs.clear();
    for (const std::size_t place : places) part.jobs.push_back(group.jobs[place]);
    width_ = width;
    const std::vector<CaseResult> done = run_in_worker(std::move(part));
    for (std::size_t i = 0; i < places.size(); ++i) rows[places[i]] = done[i];
  }
  if (by_width.size() > 1) set_fractions_of_copy(rows);
  return rows;
}

std::vector<CaseResult> Supervisor::run_in_worker(Group group) {
  std::vector<CaseResult> rows(group.jobs.size());
  for (std::size_t i = 0; i < rows.size(); ++i) group.jobs[i].index = i;

  Order order{std::move(group)};
  std::vector<Job>& remaining = order.group.jobs;
  while (!remaining.empty()) {
    if (!worker()) start_worker();
    order.upcoming = looks_ahead_ && width_ == 0 ? upcoming_ : std::vector<Job>();
    auto answer = ask(order);
    if (auto* message = std::get_if<Message>(&answer)) {
      auto& done = std::get<std::vector<CaseResult>>(*message);
      for (std::size_t i = 0; i < remaining.size(); ++i) rows[remaining[i].index] = std::move(done.at(i));
      break;
    }

    // A death in no case's name gets one more try, with the compilations named too. A second fails the whole group.
    const Death& death = std::get<Death>(answer);
    const Activity& last = death.activity;
    if (!last.job) looks_ahead_ = false;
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
