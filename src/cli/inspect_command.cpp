// Shows what the driver's compiler makes of each case's shaders.
#include <algorithm>

#include "base/error.h"
#include "base/json.h"
#include "cli/commands.h"
#include "cli/progress.h"
#include "platform/streams.h"
#include "supervisor/sweep_run.h"

namespace scanbench {
namespace {

constexpr const char* kPassLine = "  {:<16} {:>11} {:>9} {:>7} {:>12} {:>12}\n";

Json figure_json(std::optional<std::uint64_t> figure) { return figure ? Json(*figure) : Json(); }
std::string figure_text(std::optional<std::uint64_t> figure) { return figure ? std::to_string(*figure) : "-"; }

Json inspection_json(const CaseResult& row) {
  Json json = {{"name", row.id.name()},
               {"kernel", row.id.kernel},
               {"type", row.id.problem.type_name()},
               {"params", row.variant.params}};
  if (const Failed* failure = row.failure()) {
    json.update({{"status", name_of(failure->status)}, {"reason", failure->reason}});
    return json;
  }
  const auto& compiled = std::get<Compiled>(row.outcome);
  json.update({{"subgroup_size", row.variant.subgroup_size},
               {"tile", row.variant.tile},
               {"compile_seconds", compiled.seconds},
               {"passes", Json::array()}});
  for (const ShaderFacts& shader : compiled.shaders) {
    json["passes"].push_back({{"name", shader.name},
                              {"invocations", shader.invocations},
                              {"registers", figure_json(registers_in(shader.figures))},
                              {"spills", figure_json(spills_in(shader.figures))},
                              {"shared_bytes", shader.shared_bytes},
                              {"instructions", figure_json(instructions_in(shader.figures))},
                              {"driver", shader.figures}});
  }
  return json;
}

std::string inspection_text(const CaseResult& row) {
  const Problem& problem = row.id.problem;
  std::string text = fmt::format("{}{} {} {} {}: ", row.id.kernel, row.id.suffix(), problem.type_name(),
                                 problem.op_name(), name_of(problem.mode));
  if (const Failed* failure = row.failure()) return text + name_of(failure->status) + ": " + failure->reason + "\n\n";
  text += fmt::format("{}, in subgroups of {}\n",
                      row.variant.params.empty() ? "compiled" : format_params(row.variant.params),
                      row.variant.subgroup_size);
  text += fmt::format(kPassLine, "pass", "invocations", "registers", "spills", "shared bytes", "instructions");
  for (const ShaderFacts& shader : std::get<Compiled>(row.outcome).shaders) {
    text += fmt::format(kPassLine, shader.name, shader.invocations, figure_text(registers_in(shader.figures)),
                        figure_text(spills_in(shader.figures)), shader.shared_bytes,
                        figure_text(instructions_in(shader.figures)));
  }
  return text + "\n";
}

}  // namespace

int inspect_command(const Request& request) {
  std::vector<Group> groups = expand(request.sweep);
  Supervisor supervisor(request.settings);
  const Profile profile = profile_for(request, supervisor.device());
  for (const auto& what : left_out(request.sweep)) print_text("Left out, " + what + "\n", stderr);
  if (!request.as_json) print_text(heading(supervisor.device(), profile));

  std::vector<CaseResult> rows;
  Json json = {{"device", identity_json(supervisor.device())}, {"cases", Json::array()}};
  for (Group& group : groups) {
    apply_profile(profile, group);
    for (const CaseResult& row : supervisor.run(group)) {
      json["cases"].push_back(inspection_json(rows.emplace_back(row)));
      if (!request.as_json) print_text(inspection_text(row));
    }
  }
  if (request.as_json) {
    print_bytes(dump_json(json, 2) + "\n");
  } else {
    print_text("A dash is a figure that the driver does not give. --json has all that it does.\n");
  }
  if (std::ranges::any_of(rows, &CaseResult::failed)) return kFailed;
  return std::ranges::all_of(rows, &CaseResult::unsupported) ? kNothingRan : kPassed;
}

}  // namespace scanbench
