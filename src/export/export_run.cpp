#include "export/export_run.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/quoting.h"
#include "export/files.h"
#include "export/folder.h"
#include "kernel/adapter.h"
#include "kernel/catalog.h"
#include "platform/other_program.h"
#include "platform/output_file.h"
#include "supervisor/sweep_run.h"

namespace scanbench {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t kIndirectBytes = 1'600'000;  // Of the longest indirect scan.

Group the_one_case(const Request& request) {
  const std::vector<Group> groups = expand(request.sweep);
  if (groups.size() != 1 || groups[0].jobs.size() != 1) {
    throw usage_error("export writes one scan, so give each flag one value; for several, export each with its --name");
  }
  const Kernel& kernel = request.sweep.kernels.at(0);
  if (is_baseline(kernel.name)) throw usage_error("{} is a baseline; export needs a scan kernel", kernel.name);
  if (kernel.scheduled() == nullptr) {
    throw usage_error("{} is a contract 2 kernel, whose shaders already stand alone; export takes contract 1",
                      kernel.name);
  }
  if (groups[0].workload().problem.scope != Scope::Device) throw usage_error("export writes a scan of a whole array");
  if (groups[0].workload().problem.is_custom()) {
    throw usage_error("export does not take an operator folder: the example could not check it without Lua");
  }
  if (kernel.scheduled()->schedule != Schedule::SinglePass && needs_own_partials(groups[0].workload().problem)) {
    throw usage_error(
        "{} has several passes, and the header keeps no partial results for segments, select, reverse, in place, f16 "
        "or bf16; export lookback, or another single pass",
        kernel.name);
  }
  return groups[0];
}

void require_free_folder(const Request& request) {
  const fs::path& out = request.out;
  if (out.empty() || out == "-") throw usage_error("export needs --out DIR: the folder to write");
  in_context("--out", [&] { require_own_name(kernel_name(out)); });
  if (is_same_file(out / kManifestName, request.sweep.kernels.at(0).folder / kManifestName)) {
    throw usage_error("--out is the kernel's own folder; choose another");
  }
  if (exists(out) && !is_directory(out)) throw usage_error("--out must be a folder, and {} is a file", out.string());
  if (!is_vacant(out) && !request.force) {
    throw usage_error("{} is not empty; choose another folder, or add --force", out.string());
  }
}

std::string describe(const Build& build) {
  const std::string size = build.subgroup_size == 0 ? "any size" : std::to_string(build.subgroup_size);
  return fmt::format("subgroups of {}{}", size, build.int64_atomics ? " with 64-bit atomics" : "");
}

std::uint64_t longest_indirect(const Problem& problem) { return kIndirectBytes / problem.input_bytes(); }

// What "verified" covers, for the README.
std::string coverage(const Description& device, const Problem& problem, const Names& builds) {
  return fmt::format(
      "This export was verified on {}{}, in {}. Each of those builds ran counts of up to {} from a buffer, and the "
      "first for "
      "the "
      "device's own subgroup size also ran the edge-case sizes with the count from the host.",
      in_markdown(device.name), device.is_cpu() ? ", which is a CPU driver" : "", joined(builds, "; "),
      longest_indirect(problem));
}

// Checks the exported files themselves, through their plan. With the count in a buffer, prepare.comp works out every
// dispatch, and it has the header's schedule word for word.
class Check {
 public:
  Check(Supervisor& supervisor, const Group& original, const fs::path& folder)
      : supervisor_(supervisor), group_{.task = Task::Verify, .seed = original.seed} {
    const Case& id = original.workload();
    group_.jobs = {{{folder.filename().string(), id.problem, Cache::Warm}, folder.string()}};
  }

  // False if this device cannot run the build. Throws a Failure if it is wrong.
  bool passes(const Build& build, bool indirect) {
    const Limits& limits = supervisor_.device().limits;
    if (build.int64_atomics && (limits.int64 == 0 || limits.int64_atomics == 0)) return false;
    const std::uint32_t size = build.subgroup_size;
    if (size != 0 && (size < limits.min_subgroup_size || size > limits.max_subgroup_size)) return false;
    Case& id = group_.jobs[0].id;
    id.subgroup_size = size;
    id.params = {{"INDIRECT", indirect ? 1 : 0}, {"FROM_GLSL", 0}};
    id.problem.n = indirect ? longest_indirect(id.problem) : kEdgeSizes;
    group_.ceilings = {{"int64_atomics", build.int64_atomics ? 1 : 0}};
    // A grid that the longer scans outgrow, so that the schedule must split their passes.
    if (indirect) group_.ceilings["workgroups"] = 1 + id.problem.n / build.tiling.tile * 2 / 3;
    const CaseResult row = supervisor_.run(group_).at(0);
    if (row.failure() != nullptr) last_reason = row.failure()->reason;
    if (row.failed()) throw Failure(row.failure()->status, "with {}: {}", describe(build), last_reason);
    return !row.unsupported();
  }

  std::string last_reason;

 private:
  Supervisor& supervisor_;
  Group group_;
};

// Every build that the device can run is checked with a count on the device, and its own build with one on the host
// too.
Names verify_builds(Check check, const Subject& subject, const std::vector<Build>& builds,
                    const std::function<void(const std::string&)>& say) {
  Names verified;
  std::set<std::uint32_t> other_sizes;
  for (const Build& build : builds) other_sizes.insert(build.subgroup_size);
  bool has_own = false;
  for (const Build& build : builds) {
    if (!check.passes(build, true)) continue;
    other_sizes.erase(build.subgroup_size);
    if (!has_own && (build.subgroup_size == 0 || build.subgroup_size == subject.variant.subgroup_size)) {
      if (!check.passes(build, false)) break;
      has_own = true;
    }
    say("Verified " + verified.emplace_back(describe(build)));
  }
  if (!has_own) throw Failure(Status::Unsupported, "{}", check.last_reason);
  if (!other_sizes.empty()) {
    say(fmt::format("Compiled, but not run on this device: subgroups of {}", fmt::join(other_sizes, ", ")));
  }
  return verified;
}

}  // namespace

std::size_t run_export(const Request& request, const std::function<void(const std::string&)>& say) {
  Group group = the_one_case(request);
  require_free_folder(request);
  { const OutputClaim can_be_written(request.out / kManifestName); }

  Settings settings = request.settings;
  settings.vary_n = true;
  Supervisor supervisor(settings);
  const Description& device = supervisor.device();
  if (device.limits.vulkan_minor < 2) throw Error(kNothingRan, "an export needs Vulkan 1.2, which the device lacks");
  if (device.limits.device_addresses == 0 && group.workload().bindings == Bindings::Addresses)
    throw Error(kNothingRan, "--bindings addresses needs bufferDeviceAddress, which the device lacks");
  const Profile profile = profile_for(request, device);
  apply_profile(profile, group);
  Job job = group.jobs[0];
  Subject subject;
  try {
    subject = choose_subject(request.sweep.kernels[0], job.id.problem, job.choice(), device.limits);
    say(fmt::format("Exporting {} {}, with profile {}, on {}", job.id.kernel, format_params(subject.variant.params),
                    profile.name, device.name));
    if (subject.kernel.scheduled()->keeps_state && !subject.kernel.scheduled()->any_count) {
      say(R"(Its manifest lacks "any_count", so the export zeroes the state in every scan, which takes some time)");
    }

    const TemporaryFolder aside;
    const fs::path folder = aside.path / kernel_name(request.out);
    const ExportedShaders shaders = export_shaders(subject, aside.path / ".work");
    write_folder(folder, export_files(subject, shaders, request.prefix, ""));
    const Names builds = verify_builds({supervisor, group, folder}, subject, shaders.builds, say);

    const FolderFiles files = export_files(subject, shaders, request.prefix, coverage(device, subject.problem, builds));
    for (const std::string& remark : replace_export(request.out, files)) say(remark);
    return files.size();
  } catch (const Failure& failure) {
    if (failure.status == Status::Unsupported) {
      throw Error(kNothingRan, fmt::format("{} cannot be exported: {}", job.id.kernel, failure.what()));
    }
    job.id.problem.n = kEdgeSizes;
    const bool may_need_addresses = failure.status == Status::CompileError && job.id.bindings == Bindings::Descriptors;
    throw Error(
        kFailed,
        fmt::format(
            "nothing was written, because the export is not right: {}\n{}Check the kernel with: {}", failure.what(),
            may_need_addresses ? "A kernel that works out addresses of its own needs --bindings addresses.\n" : "",
            shell_command(repeat_command(settings, group, job, subject.variant.params))));
  }
}

}  // namespace scanbench
