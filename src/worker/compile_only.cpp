#include "worker/compile_only.h"

#include "platform/system.h"

namespace scanbench {
namespace {

void compile_into(CaseResult& row, Worker& worker, const Job& job) {
  if (!is_shader(job.id.role())) throw Failure(Status::Unsupported, "it has no shaders");
  const double start = wall_seconds();
  const Program& program = worker.program(job);
  row.variant = facts_of(program);
  if (std::holds_alternative<Scripted>(program.variant.planner)) {  // Its plan may call for other shaders at this size.
    for (const Step& step : plan_of(program.variant, job.id.problem, worker.limits).steps) {
      if (std::holds_alternative<Dispatch>(step.action)) program.pipeline(step, worker.limits);
    }
  }
  worker.check_validation();

  Compiled compiled{.seconds = wall_seconds() - start};
  for (const auto& [shader, pipeline] : program.pipelines()) {
    const Needs& needs = pipeline.needs();
    compiled.shaders.push_back({shader.name + (shader.entry.empty() ? "" : " " + shader.entry), needs.invocations,
                                needs.shared_bytes, pipeline.figures()});
  }
  row.outcome = compiled;
}

}  // namespace

std::vector<CaseResult> compile_group(Worker& worker, const Group& group) {
  std::vector<CaseResult> rows;
  for (const Job& job : group.jobs) {
    CaseResult& row = rows.emplace_back(CaseResult{job.id});
    worker.announcer.activity = {.job = job.index,
                                 .repeat_command = repeat_command(worker.settings, group, job, job.id.params),
                                 .stage = "compiling"};
    worker.announcer.show_life();
    try {
      compile_into(row, worker, job);
    } catch (const Failure& failure) {
      row.outcome = Failed{failure.status, failure.what()};
    }
  }
  return rows;
}

}  // namespace scanbench
