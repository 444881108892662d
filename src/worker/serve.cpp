#include "worker/serve.h"

#include <algorithm>
#include <cstdlib>

#include "backend/external/runner_process.h"
#include "base/error.h"
#include "platform/process.h"
#include "timing/measure.h"
#include "verify/conformance.h"
#include "verify/operator_check.h"
#include "verify/vary_n.h"
#include "worker/compile_only.h"

namespace scanbench {
namespace {

// For testing a gate: every case scans more elements than its row says, and the row has a warning of it.
std::vector<CaseResult> measure_with_test_load(Worker& worker, Conformance& conformance, const Group& group) {
  const double share = worker.settings.extra_load;
  if (share == 0) return measure_group(worker, conformance, group);
  const std::uint64_t n = group.workload().problem.n;
  const auto extra = static_cast<std::uint64_t>(static_cast<double>(n) * share);
  Group larger = group;
  const Problem scanned = stretched(group.workload().problem, n + extra);
  for (Job& job : larger.jobs) {
    job = job.resized(n + extra);
    job.id.problem = scanned;
  }
  std::vector<CaseResult> rows = measure_group(worker, conformance, larger);
  for (CaseResult& row : rows) {
    row.id.problem = group.workload().problem;
    if (auto* measured = std::get_if<Measured>(&row.outcome))
      measured->warnings.push_back({"extra_load", fmt::format("--extra-load made it scan {} elements", scanned.n)});
  }
  return rows;
}

std::vector<CaseResult> run_task(Worker& worker, Conformance& conformance, const Group& group) {
  const Stage stage(worker.announcer, worker.settings.vary_n ? 0.5 : 1);
  return group.task == Task::Verify ? conformance.verify(group) : measure_with_test_load(worker, conformance, group);
}

bool lost_its_runner(const CaseResult& row) {
  return row.failed() && row.failure()->reason.find(kLostRunner) != std::string::npos;
}

// A failure costs only its own case. So if it took others along, the group runs again without those that failed.
std::vector<CaseResult> run_sparing_others(Worker& worker, Conformance& conformance, const Group& group) {
  std::vector<CaseResult> rows = run_task(worker, conformance, group);
  if (std::ranges::none_of(rows, lost_its_runner)) return rows;
  Group rest = group;
  rest.jobs.clear();
  std::vector<std::size_t> places;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (rows[i].failed() && !lost_its_runner(rows[i])) continue;
    rest.jobs.push_back(group.jobs[i]);
    places.push_back(i);
  }
  if (places.size() == rows.size()) return rows;
  const std::vector<CaseResult> again = run_sparing_others(worker, conformance, rest);
  for (std::size_t i = 0; i < places.size(); ++i) rows[places[i]] = again[i];
  return rows;
}

// The user's own data is checked first, so a failure on any other came after it had passed.
void say_that_input_passed(CaseResult& row) {
  auto* failure = std::get_if<Failed>(&row.outcome);
  if (failure == nullptr || failure->status != Status::Wrong || failure->data.empty()) return;
  failure->reason = fmt::format(
      "{} passed, but generated data did not ({}): {}\nIf the kernel has limits by design, state them under "
      "\"assumes\" in its manifest.",
      row.id.input, failure->data, failure->reason);
}

std::vector<CaseResult> carry_out(Worker& worker, Conformance& conformance, const Order& order) {
  const Group& group = order.group;
  worker.announcer.activity = {};
  worker.keep_only(group.jobs, order.upcoming);
  if (group.task == Task::Inspect) return compile_group(worker, group);
  if (group.task == Task::Probe) return probe_group(worker, group);
  if (group.workload().problem.is_custom()) require_halves_agree(worker, group.workload().problem);
  worker.compiles_ahead = !order.one_at_a_time && !worker.settings.validate;
  worker.precompile(jobs_to_compile(worker, group), order.upcoming);
  std::vector<CaseResult> rows = run_sparing_others(worker, conformance, group);
  const Stage stage(worker.announcer, 0.5);
  vary_n(worker, group, rows);
  if (!group.files.values.empty()) std::ranges::for_each(rows, say_that_input_passed);
  return rows;
}

void serve(ParentProcess& parent, const Settings& settings) {
  Worker worker(settings, Announcer([&](const Activity& activity) { parent.send(encode(activity)); }));
  Ready ready{worker.description()};
  ready.device.limits = lowered(ready.device.limits, settings.ceilings);
  parent.send(encode(ready));
  Conformance conformance(worker);
  while (const auto bytes = parent.receive())
    parent.send(encode(carry_out(worker, conformance, std::get<Order>(decode(*bytes)))));
}

}  // namespace

int worker_main() {
  ParentProcess parent;
  try {
    if (const auto bytes = parent.receive()) serve(parent, std::get<Settings>(decode(*bytes)));
    return kPassed;
  } catch (const Error& error) {
    parent.send(encode(Refusal{error.exit_code, error.what()}));
  } catch (const std::exception& error) {
    parent.send(encode(Breakdown{error.what()}));
  }
  return kFailed;
}

}  // namespace scanbench
