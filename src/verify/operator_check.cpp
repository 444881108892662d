#include "verify/operator_check.h"

#include "base/error.h"
#include "platform/system.h"
#include "verify/check.h"

namespace scanbench {

void require_halves_agree(Worker& worker, const Problem& problem) {
  const Problem plain{
      .type = Type::Custom, .op = Op::Custom, .mode = Mode::Exclusive, .n = 200, .custom = problem.custom};
  Group order{.task = Task::Verify};
  order.jobs = {{.id = {"serial", plain, Cache::Warm},
                 .folder = (resources_folder() / "shaders" / "serial").string(),
                 .asked = false}};
  GroupRun group(worker, order);
  Checker checker(group);
  checker.replays = false;
  checker.check_fresh_data();
  const CaseResult row = group.rows()[0];
  if (!row.failed()) return;
  if (!checker.symptoms()) throw usage_error("the operator {}: {}", plain.custom.name, row.failure()->reason);
  const Findings& findings = checker.symptoms()->findings;
  throw usage_error(
      "the operator {}: operator.glsl and operator.lua disagree on {}: the Lua gives {}, and the GLSL {}",
      plain.custom.name,
      findings.first_bad == 0 ? "the identity" : fmt::format("the first {} elements combined", findings.first_bad),
      findings.expected, findings.actual);
}

}  // namespace scanbench
