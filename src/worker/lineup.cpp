#include "worker/lineup.h"

#include "baseline/baselines.h"
#include "kernel/catalog.h"
#include "platform/system.h"

namespace scanbench {

Lineup::Lineup(Rig& rig, const Group& group)
    : rig_(rig),
      group_(group),
      limits_(lowered(rig.limits, group.ceilings)),
      workspace_(rig.harness(), group.problem, limits_, group.cache) {
  for (const auto& spec : group.cases) {
    entries_.push_back({&spec, blank_row(group, spec), repeat_command(rig.settings, group, spec, spec.choice.pinned)});
  }
  for (auto& entry : entries_) attempt(entry, [&] { prepare(entry); });
}

void Lineup::prepare(Entry& entry) {
  const Case& spec = *entry.spec;
  Row& row = entry.row;
  if (is_shader(spec)) {
    const Program& program = rig_.program(group_.problem, spec);
    row.params = program.variant.params;
    row.subgroup_size = program.variant.subgroup_size;
    row.shader_hash = program.variant.hash;
    row.tile = program.variant.shape.tile;
    entry.repeat_command = repeat_command(rig_.settings, group_, spec, row.params);
    entry.runner = make_executor(workspace_, program, group_.problem, limits_);
  } else if (spec.kernel == kCubBaseline) {
    entry.runner = make_cub_baseline(group_.problem, rig_.settings.evict_bytes, rig_.description().uuid);
  } else {
    entry.runner = make_cpu_baseline(group_.problem, rig_.settings.evict_bytes);
  }
  const auto& facts = entry.runner->facts;
  row.scratch_bytes = facts.scratch_bytes;
  row.registers = facts.registers;
  if (!facts.caveat.empty()) row.warnings.push_back({"unfair_build", facts.caveat});
}

std::vector<Entry*> Lineup::live() {
  std::vector<Entry*> entries;
  for (auto& entry : entries_) {
    if (!entry.row.status) entries.push_back(&entry);
  }
  return entries;
}

void Lineup::attempt(Entry& entry, const std::function<void()>& action) {
  activity_ = {true, entry.spec->index, false, entry.repeat_command};
  show_life();
  try {
    action();
    rig_.check_validation();
  } catch (const Failure& failure) {
    entry.row.status = failure.status;
    entry.row.reason = failure.what();
    entry.row.samples_ns.clear();
    if (failure.status != Status::Unsupported) entry.row.reason += "\nRepeat it with: " + entry.repeat_command;
  }
  activity_ = {};
  show_life();
}

Timing Lineup::run(Entry& entry, std::uint32_t lead_in) {
  activity_.scanning = true;
  show_life();
  const double start = wall_seconds();
  Timing timing = entry.runner->run(lead_in, group_.cache);
  activity_.scanning = false;
  show_life();
  if (lead_in > 0) return timing;

  entry.last_scan_seconds = wall_seconds() - start;
  if (timing.host_ns / 1e9 > rig_.settings.timeout_seconds) {
    throw Failure(Status::Timeout, "one scan took {:.3g} s, and --timeout is {} s", timing.host_ns / 1e9,
                  rig_.settings.timeout_seconds);
  }
  return timing;
}

std::vector<Row> Lineup::take_rows() {
  std::vector<Row> rows;
  for (auto& entry : entries_) rows.push_back(std::move(entry.row));
  return rows;
}

}  // namespace scanbench
