#include <algorithm>

#include "cli/commands.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "kernel/catalog.h"
#include "notation/numbers.h"
#include "notation/quoting.h"
#include "platform/system.h"
#include "supervisor/tune.h"

namespace scanbench {
namespace {

constexpr const char* kLine = "{:<18} {:<6} {:<6} {:<9} {:>10} {:>11} {:>8} {:>7} {:>5}  {}\n";

// --param narrows the values to try, instead of multiplying the cases.
std::vector<Parameter> values_to_try(const Kernel& kernel, const Sweep& sweep) {
  std::vector<Parameter> parameters = kernel.parameters;
  if (!sweep.params.contains(kernel.name)) return parameters;
  for (const auto& given : sweep.params.at(kernel.name))
    *std::ranges::find(parameters, given.name, &Parameter::name) = given;
  return parameters;
}

std::vector<Track> tracks_of(const Sweep& sweep) {
  if (sweep.subgroup_sizes.size() > 1) throw usage_error("tune takes one --subgroup-size at most");
  std::vector<Track> tracks;
  for (const auto& kernel : sweep.kernels) {
    if (kernel.parameters.empty() || is_baseline(kernel.name)) continue;
    Sweep own = sweep;
    own.kernels = {kernel};
    own.params.clear();
    std::ranges::sort(own.sizes);
    std::vector<Group> groups = expand(own);
    for (std::size_t i = 0; i < groups.size(); ++i) {
      if (i % own.sizes.size() == 0) tracks.push_back({{}, values_to_try(kernel, sweep)});
      groups[i].cases.resize(1);
      tracks.back().groups.push_back(std::move(groups[i]));
    }
  }
  if (tracks.empty()) throw usage_error("--kernel names no scan with parameters to tune; see scanbench kernels");
  return tracks;
}

// An earlier profile of the same device keeps the tunings that this run does not replace.
Profile starting_profile(const std::filesystem::path& path, const Description& device, bool force) {
  Profile profile;
  std::error_code missing;
  if (!force && path != "-" && file_size(path, missing) > 0 && !missing) {
    in_context("--out would replace a file that is no profile of this device; add --force to do so", [&] {
      profile = read_profile(path);
      if (!profile.is_for(device)) throw usage_error("it was tuned on {}", profile.device);
    });
  }
  return {"none", "", device.name, device.vendor_id, device.device_id, device.driver_version, profile.tunings};
}

std::string step_lines(const TuningStep& step) {
  std::string text;
  for (const auto& row : step.dropped) {
    text += fmt::format("  dropped {}: {}: {}\n", format_params(row.params), name_of(*row.status),
                        split(row.reason, '\n')[0]);
  }
  const Row& row = step.winner;
  const auto line = [&](const std::string& time, const std::string& of_copy, const std::string& gain,
                        const std::string& best) {
    return text + fmt::format(kLine, row.kernel, name_of(row.problem.type), name_of(row.problem.op),
                              name_of(row.problem.mode), format_size(row.problem.n), time, of_copy, gain, step.tried,
                              best);
  };
  if (row.status) return line("-", "-", "-", name_of(*row.status) + ": " + split(row.reason, '\n')[0]);
  return line(
      format_time(row.median_ns()), row.fraction_of_copy ? fmt::format("{:.1f}%", 100 * *row.fraction_of_copy) : "-",
      step.default_ns > 0 ? fmt::format("{:.2f}x", step.default_ns / row.median_ns()) : "-", format_params(row.params));
}

}  // namespace

int tune_command(const Request& request) {
  const std::vector<Track> tracks = tracks_of(request.sweep);
  const auto path = request.out.empty() ? default_path("profiles/tuned") : request.out;
  const double deadline = wall_seconds() + request.budget_seconds;

  Supervisor supervisor(request.settings);
  Profile profile = starting_profile(path, supervisor.device(), request.force);
  if (path != "-") require_writable(path);

  Progress progress(tracks.size() * tracks[0].groups.size(), path == "-");
  supervisor.on_tick = [&] { progress.tick(); };
  progress.print(heading(supervisor.device(), Profile()));
  progress.print(
      fmt::format(kLine, "kernel", "type", "op", "mode", "n", "time", "of copy", "gain", "tried", "best parameters"));
  std::size_t done = 0;
  bool failed = false;
  bool tuned = false;
  for (std::size_t i = 0; i < tracks.size(); ++i) {
    const std::string work = "tuning " + tracks[i].groups[0].cases[0].kernel;
    progress.begin(done, work);
    const double seconds = (deadline - wall_seconds()) / static_cast<double>(tracks.size() - i);
    const Tuning tuning = tune(supervisor, tracks[i], seconds, [&](const TuningStep& step) {
      progress.print(step_lines(step));
      progress.begin(++done, work);
      failed = failed || step.winner.failed() || (request.strict && step.winner.status);
    });
    if (tuning.ranges.empty()) continue;
    tuned = true;
    profile.put(tuning);
    if (path != "-") write_file(path, profile_text(profile));
  }

  if (path == "-") fmt::print("{}", profile_text(profile));
  if (!tuned && !failed) throw Error(kNothingRan, "every case is unsupported; change the cases, or the --device");
  if (tuned && path != "-")
    progress.print(fmt::format("\nUse it with: --profile {}\n", shell_command({path.string()})));
  return failed ? kFailed : kPassed;
}

}  // namespace scanbench
