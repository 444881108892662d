#include "supervisor/sweep_run.h"

#include <fmt/chrono.h>

#include <algorithm>
#include <ctime>
#include <span>
#include <thread>

#include "base/error.h"
#include "base/hash.h"
#include "results/privacy.h"
#include "results/version.h"
#include "supervisor/subgroup_search.h"

namespace scanbench {
namespace {

std::optional<OutputClaim> claim_saved_output(const Request& request, const std::vector<Group>& groups) {
  require_separate_files(request);
  const std::filesystem::path path = request.settings.save_output;
  if (path.empty()) return std::nullopt;
  const std::vector<Group> mine = shard_of(groups, request.shard, request.shards);
  if (mine.size() != 1 || std::ranges::count_if(mine[0].jobs, &Job::asked) != 1 || !mine[0].workload().has_size()) {
    throw usage_error("--save-output needs exactly one case: name one --kernel, and one --n or an --input");
  }
  if (!find_name(path.extension().string(), {".npy", ".bin", ".raw"})) {
    throw usage_error("--save-output needs a name that ends in .npy, or for a raw array in .bin or .raw");
  }
  return std::optional<OutputClaim>(std::in_place, path);
}

std::filesystem::path result_path(const Request& request) {
  return request.out.empty() && request.sweep.task == Task::Measure ? default_path("run") : request.out;
}

Names paths_in(const Request& request) {
  const Sweep& sweep = request.sweep;
  Names paths = request.settings.includes;
  paths.insert(paths.end(), {sweep.files.values, sweep.files.heads, request.settings.python, request.settings.browser});
  for (const Kernel& kernel : sweep.kernels) paths.push_back(kernel.location().string());
  const auto add_operators = [&](const AxisValues& values) {
    if (values.contains("op")) paths.insert(paths.end(), values.at("op").begin(), values.at("op").end());
  };
  add_operators(sweep.values);
  for (const Listed& listed : sweep.listed) add_operators(listed.values);
  return paths;
}

// Enough to keep every core busy, though some compile far longer than others.
std::vector<Job> upcoming_jobs(std::span<const Group> later) {
  const std::size_t most = std::size_t{12} * std::thread::hardware_concurrency();
  std::vector<Job> jobs;
  for (const Group& group : later) {
    if (jobs.size() + group.jobs.size() > most) break;
    jobs.insert(jobs.end(), group.jobs.begin(), group.jobs.end());
  }
  return jobs;
}

}  // namespace

ResultStore store_for(const Request& request, const std::filesystem::path& path) {
  using enum ResultStore::Earlier;
  return {path, request.resume ? Resume : request.force ? Replace : Refuse, paths_in(request)};
}

Profile profile_for(const Request& request, const Description& device) {
  return request.profile ? *request.profile : shipped_profile(device);
}

Provenance provenance_of(const Request& request, const std::vector<Group>& groups, const Supervisor& supervisor,
                         const Profile& profile, const Environment& variables) {
  Provenance run{.date = fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr))),
                 .version = kVersion,
                 .revision = kRevision,
                 .command = public_command(request.command),
                 .label = request.label,
                 .seed = request.sweep.seed,
                 .os = os_description(),
                 .cpus = std::max(1U, std::thread::hardware_concurrency()),
                 .suite = request.suite,
                 .sweep_hash = sweep_hash(groups, supervisor.settings()),
                 .shard = request.shard,
                 .shards = request.shards,
                 .profile_name = profile.name,
                 .profile_hash = profile.hash,
                 .timer = supervisor.device().limits.timestamp_bits > 0 ? "device" : "host",
                 .evict_bytes = request.settings.evict_bytes,
                 .lowered_limits = request.settings.ceilings,
                 .environment = public_variables(supervisor.environment(), variables),
                 .device = supervisor.device()};
  for (const auto& kernel : request.sweep.kernels) {
    // A baseline's headers are a library, whose version its rows give.
    const Names includes = is_baseline(kernel.name) ? Names() : request.settings.includes;
    if (!kernel.folder.empty()) run.kernel_hashes[kernel.name] = source_hash(kernel, includes);
  }
  for (const Group& group : groups) {
    const CustomOperator& own = group.workload().problem.custom;
    if (own.bytes > 0) run.kernel_hashes["operator " + own.name] = own.hash;
  }
  for (const std::string& file : {request.sweep.files.values, request.sweep.files.heads}) {
    if (!file.empty()) run.input_hash += hash_file(file);
  }
  return run;
}

void require_separate_files(const Request& request) {
  const std::string& saved = request.settings.save_output;
  const InputFiles& files = request.sweep.files;
  for (const auto& [input, flag] :
       {std::pair{files.values, "--input"}, {files.heads, "--flags, --keys or --offsets"}}) {
    if (is_same_file(saved, input)) throw usage_error("--save-output would replace the {} file", flag);
    if (is_same_file(request.out, input)) throw usage_error("--out would replace the {} file", flag);
  }
  if (is_same_file(request.out, saved)) throw usage_error("--out and --save-output name the same file");
}

SweepRun::SweepRun(const Request& request, std::optional<Supervisor> started)
    : groups_(expand(request.sweep)),
      saved_output_(claim_saved_output(request, groups_)),
      store_(store_for(request, result_path(request))),
      supervisor_(started ? std::move(*started) : Supervisor(request.settings)),
      profile_(profile_for(request, device())) {
  const std::vector<CaseResult> earlier = store_.begin(provenance_of(request, groups_, supervisor_, profile_));
  groups_ = shard_of(std::move(groups_), request.shard, request.shards);
  take_finished(earlier);
  for (Group& group : groups_) apply_profile(profile_, group);
  store_.save_if_due();
}

// A group that is whole in the earlier rows need not run again.
void SweepRun::take_finished(const std::vector<CaseResult>& earlier) {
  std::map<std::string, const CaseResult*> by_name;
  for (const CaseResult& row : earlier) by_name[row.id.name()] = &row;
  std::erase_if(groups_, [&](const Group& group) {
    if (!std::ranges::all_of(group.jobs, [&](const Job& job) { return by_name.contains(job.id.name()); })) return false;
    for (const Job& job : group.jobs) store_.add(resumed_rows_.emplace_back(*by_name[job.id.name()]), job.asked);
    return true;
  });
}

void SweepRun::run(const Watcher& watcher) {
  supervisor_.on_tick = [&](const Activity& activity) {
    watcher.on_tick(activity);
    store_.save_if_due();
  };
  try {
    for (std::size_t done = 0; done < groups_.size(); ++done) {
      const Group& group = groups_[done];
      watcher.on_begin(group);
      supervisor_.expect(upcoming_jobs(std::span(groups_).subspan(done + 1)));
      const std::vector<CaseResult> rows = run_at_every_subgroup_size(supervisor_, group);
      watcher.on_rows(rows);
      for (std::size_t i = 0; i < rows.size(); ++i) store_.add(rows[i], group.jobs[i].asked);
      store_.save_if_due();
    }
  } catch (...) {
    store_.finish(false);
    throw;
  }
  store_.finish(true);
}

}  // namespace scanbench
