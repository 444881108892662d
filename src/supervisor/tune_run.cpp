#include "supervisor/tune_run.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "platform/streams.h"
#include "supervisor/sweep_run.h"

namespace scanbench {
namespace {

std::uint64_t size_of(const Group& group) { return group.workload().problem.n; }

// --param narrows the values to try, instead of multiplying the cases.
std::vector<Parameter> values_to_try(const Kernel& kernel, const Sweep& sweep) {
  std::vector<Parameter> parameters = kernel.parameters;
  if (!sweep.params.contains(kernel.name)) return parameters;
  for (const auto& given : sweep.params.at(kernel.name)) {
    *std::ranges::find(parameters, given.name, &Parameter::name) = given;
  }
  return parameters;
}

std::vector<Track> tracks_of(Sweep sweep) {
  for (const Axis& axis : axes()) {
    if (axis.kind == Axis::Shader && sweep.values.contains(axis.key) && sweep.values[axis.key].size() > 1) {
      throw usage_error("tune takes one --{} at most", axis.flag());
    }
  }
  const Sweep given = sweep;
  sweep.params.clear();
  std::vector<Track> tracks;
  std::map<std::string, std::size_t> places;  // By the name of a track's case, without its size.
  for (const Group& group : expand(sweep)) {
    for (const Job& job : group.jobs) {
      const auto kernel = std::ranges::find(sweep.kernels, job.id.kernel, &Kernel::name);
      if (job.id.role() != Role::Scan || kernel->parameters.empty()) continue;
      Case unsized = job.id;
      unsized.problem.n = 0;
      const auto [place, is_new] = places.emplace(unsized.name(), tracks.size());
      if (is_new) tracks.push_back({{}, values_to_try(*kernel, given)});
      tracks[place->second].groups.emplace_back(group).jobs = {job};
    }
  }
  if (tracks.empty()) throw usage_error("--kernel names no scan with parameters to tune; see scanbench kernels");
  for (Track& track : tracks) std::ranges::sort(track.groups, {}, size_of);
  return tracks;
}

std::optional<OutputClaim> claim(const Request& request, const std::filesystem::path& path) {
  require_separate_files(request);
  return path == "-" ? std::nullopt : std::optional<OutputClaim>(std::in_place, path);
}

Profile starting_profile(const std::filesystem::path& path, const Description& device, bool force) {
  Profile profile;
  if (!force && path != "-" && exists(path) && !is_empty(path)) {
    in_context("--out would replace a file that is no profile of this device; add --force to do so", [&] {
      profile = read_profile(path);
      if (!profile.is_for(device)) throw usage_error("it was tuned on {}", profile.device);
    });
  }
  return {"none", "", device.name, device.vendor_id, device.device_id, device.driver_version, profile.tunings};
}

// Of the time left until `deadline`, an equal share for each of `parts`.
double share_of_time(double deadline, std::size_t parts) {
  return (deadline - wall_seconds()) / static_cast<double>(parts);
}

}  // namespace

TuneRun::TuneRun(const Request& request)
    : deadline_(wall_seconds() + request.budget_seconds),
      tracks_(tracks_of(request.sweep)),
      path_(request.out.empty() ? default_path("profiles/tuned") : request.out),
      claim_(claim(request, path_)),
      supervisor_(request.settings),
      profile_(starting_profile(path_, device(), request.force)) {}

bool TuneRun::run(const Watcher& watcher) {
  supervisor_.on_tick = watcher.on_tick;
  bool tuned = false;
  try {
    for (std::size_t i = 0; i < tracks_.size(); ++i) {
      tuned |= run_track(tracks_[i], wall_seconds() + share_of_time(deadline_, tracks_.size() - i), watcher);
    }
  } catch (const Interrupted&) {
    if (!claim_) print_bytes(profile_text(profile_));
    throw;
  }
  if (!claim_) print_bytes(profile_text(profile_));
  return tuned;
}

bool TuneRun::run_track(const Track& track, double deadline, const Watcher& watcher) {
  Tuning tuning{tuned_case(track.groups.at(0).workload())};
  ParameterSearch search(supervisor_, track.parameters);
  for (std::size_t i = 0; i < track.groups.size(); ++i) {
    const Group& group = track.groups[i];
    watcher.on_begin(group);
    const TuningStep step = search.best_at(group, share_of_time(deadline, track.groups.size() - i));
    const Params& best = step.winner.variant.params;
    if (step.winner.measured() != nullptr && tuning.ranges.empty()) tuning.ranges.push_back({1, best});
    if (step.winner.measured() != nullptr && tuning.ranges.back().params != best) {
      // A range begins halfway, on a log scale, from the last size at which another variant won.
      const double product = static_cast<double>(size_of(track.groups[i - 1])) * static_cast<double>(size_of(group));
      tuning.ranges.push_back({static_cast<std::uint64_t>(std::sqrt(product)) + 1, best});
    }
    if (!tuning.ranges.empty()) {
      profile_.put(tuning, i + 1 < track.groups.size() ? size_of(group) : kMaxSize);
      if (claim_) replace_file(path_, profile_text(profile_));
    }
    watcher.on_step(step);
  }
  return !tuning.ranges.empty();
}

}  // namespace scanbench
