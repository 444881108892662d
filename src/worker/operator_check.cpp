#include "worker/operator_check.h"

#include "kernel/catalog.h"
#include "notation/error.h"
#include "worker/check.h"

namespace scanbench {

void require_halves_agree(Worker& worker, const Problem& problem) {
  const Problem plain{.op = Op::Own, .mode = Mode::Exclusive, .n = 200, .own = problem.own};
  Group order{.task = Task::Verify};
  order.jobs = {{.id = {"serial", plain, Cache::Warm},
                 .folder = (kernels_folder() / "harness" / "serial").string(),
                 .asked = false}};
  GroupRun group(worker, order);
  Checker checker(group);
  checker.replays = false;
  checker.check_fresh_data();
  const Row row = group.rows()[0];
  if (!row.failed()) return;
  const std::string& reason = row.failure()->reason;
  if (!checker.symptoms())
    throw usage_error("the operator {}: {}", plain.own.name, reason.substr(0, reason.find(kRepeatLabel) - 1));
  const Findings& findings = checker.symptoms()->findings;
  throw usage_error(
      "the operator {}: operator.glsl and operator.lua disagree on {}: the Lua gives {}, and the GLSL {}",
      plain.own.name,
      findings.first_bad == 0 ? "the identity" : fmt::format("the first {} elements combined", findings.first_bad),
      findings.expected, findings.actual);
}

}  // namespace scanbench
