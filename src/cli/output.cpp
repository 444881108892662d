#include "cli/output.h"

#include <fmt/chrono.h>

#include <algorithm>
#include <ctime>
#include <random>
#include <thread>

#include "notation/quoting.h"
#include "platform/system.h"
#include "results/version.h"

namespace scanbench {

std::filesystem::path default_path(const std::string& stem) {
  return fmt::format("results/{}-{:%Y%m%d-%H%M%S}-{:04x}.json", stem, fmt::gmtime(std::time(nullptr)),
                     std::random_device()() & 0xFFFF);
}

std::optional<Results> earlier_results(const Request& request) {
  std::error_code missing;
  if (request.out == "-" || file_size(request.out, missing) == 0 || missing) return std::nullopt;
  if (request.resume) return read_results(request.out);
  if (request.force) return std::nullopt;
  bool complete = false;
  try {
    complete = read_results(request.out).complete();
  } catch (const Error& error) {
    throw usage_error("--out would replace a file that is no result file; add --force to do so. {}", error.what());
  }
  if (!complete) {
    throw usage_error("--out {} holds an unfinished run; add --resume to continue it, or --force to replace it",
                      request.out.string());
  }
  return std::nullopt;
}

void require_same_run(const Request& request, const Results& earlier, const Json& context) {
  const Results now{context, {}};
  const auto refuse_if = [&](bool differs, const std::string& what) {
    if (differs) throw usage_error("--resume: {} is from another {}", request.out.string(), what);
  };
  const auto differs = [&](const char* key) { return earlier.run().value(key, Json()) != now.run().at(key); };
  refuse_if(earlier.device() != now.device(), "device: " + earlier.device());
  refuse_if(earlier.driver() != now.driver(), "driver: " + earlier.driver());
  refuse_if(differs("suite"),
            "sweep; give the flags that began it: " + shell_command(earlier.run().value("command", Names())));
  refuse_if(differs("shard"), "shard of the sweep");
  refuse_if(differs("profile"), "sweep, with a different profile");
  refuse_if(differs("revision"), "build of scanbench");
  refuse_if(differs("kernel_hashes"), "version of a kernel, so its rows are stale; start again with --force instead");
}

void prepare_saved_output(const Request& request, const std::vector<Group>& groups) {
  const std::filesystem::path path = request.settings.save_output;
  if (path.empty()) return;
  if (groups.size() != 1 || std::ranges::count_if(groups[0].cases, &Case::asked) != 1 || groups[0].problem.n == 0) {
    throw usage_error("--save-output needs exactly one case: name one --kernel, and one --n or an --input");
  }
  if (!find_name(path.extension().string(), {".bin", ".raw"})) {
    throw usage_error("--save-output writes a raw array, so name it .bin or .raw");
  }
  std::error_code missing;
  if (equivalent(path, request.sweep.input, missing)) throw usage_error("--save-output would replace the --input file");
  require_writable(path);
}

Json identity_json(const Description& device) {
  return {{"name", device.name},
          {"type", device.type},
          {"vendor", device.vendor},
          {"vendor_id", device.vendor_id},
          {"device_id", device.device_id},
          {"driver", device.driver},
          {"driver_version", device.driver_version},
          {"api", device.api},
          {"memory_bytes", device.limits.memory_bytes}};
}

Json make_context(const Request& request, const Description& device, const Profile& profile,
                  const std::string& sweep_hash) {
  Names command;
  for (const auto& word : request.command) command.push_back(without_private_names(word));
  std::map<std::string, std::string> kernel_hashes;
  for (const auto& kernel : request.sweep.kernels) {
    if (!kernel.folder.empty()) kernel_hashes[kernel.name] = source_hash(kernel);
  }
  const Json run = {
      {"format", kResultFormat},
      {"version", kVersion},
      {"revision", kRevision},
      {"command", command},
      {"label", request.label},
      {"seed", request.sweep.seed},
      {"os", os_description()},
      {"complete", false},
      {"suite", {{"name", request.suite.name}, {"version", request.suite.version}, {"hash", sweep_hash}}},
      {"shard", {request.shard, request.shards}},
      {"profile", {{"name", profile.name}, {"hash", profile.hash}}},
      {"kernel_hashes", kernel_hashes},
      {"timer", device.limits.timestamp_bits > 0 ? "device" : "host"},
      {"evict_bytes", request.settings.evict_bytes},
      {"lowered_limits", request.settings.ceilings},
      {"device", identity_json(device)},
  };
  return {{"date", fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr)))},
          {"executable", "scanbench"},
          {"num_cpus", std::max(1U, std::thread::hardware_concurrency())},
          {"caches", Json::array()},
          {"scanbench", run}};
}

std::string heading(const Description& device, const Profile& profile) {
  std::string text =
      fmt::format("{}, driver {} {}, profile {}\n", device.name, device.driver, device.driver_version, profile.name);
  if (device.is_cpu()) text += "This Vulkan driver runs on the CPU: the figures are a CPU's, not a GPU's.\n";
  if (!profile.tunings.empty() && !profile.is_for(device))
    text += "The profile was tuned on another device: " + profile.device + "\n";
  return text + "\n";
}

}  // namespace scanbench
