#include "worker/compile_only.h"

#include "platform/system.h"

namespace scanbench {
namespace {

void compile_into(CaseResult& row, Worker& worker, const Job& job) {
  const double start = wall_seconds();
  const Program& program = worker.compiled(job).program;
  Compiled compiled{program.shaders(job.id.problem, worker.limits())};
  compiled.seconds = wall_seconds() - start;
  row.variant = program.facts();
  worker.check_findings();
  row.outcome = compiled;
}

}  // namespace

std::vector<CaseResult> compile_group(Worker& worker, const Group& group) {
  std::vector<CaseResult> rows;
  for (const Job& job : group.jobs) {
    CaseResult& row = rows.emplace_back(CaseResult{job.id});
    worker.announcer.activity = {
        .job = job.index, .repeat = repeat_command(worker.settings, group, job, job.id.params), .stage = "compiling"};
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
