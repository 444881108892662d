#include "results/provenance.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "base/numbers.h"

namespace scanbench {
namespace {

// One aspect of one run. Runs are compared by `key`, which is empty if the file does not say.
struct Trait {
  Aspect aspect;
  const char* what;
  std::string key;
  std::string shown = key;
};

template <typename Map>
std::string listed(const Map& map) {
  Names pairs;
  for (const auto& [name, value] : map) pairs.push_back(fmt::format("{}={}", name, value));
  return pairs.empty() ? "none" : joined(pairs, " ");
}

// Drivers put their versions in brackets after a device's name. The ids alone would not do: several cards may share
// them.
std::string device_key(const Description& device) {
  return fmt::format("{} {} {}", device.vendor_id, device.device_id, device.name.substr(0, device.name.find(" (")));
}

// Those that the other run also has, but in another version.
std::string changed(std::map<std::string, std::string> ours, const std::map<std::string, std::string>& theirs) {
  std::erase_if(ours,
                [&](const auto& each) { return !theirs.contains(each.first) || theirs.at(each.first) == each.second; });
  return listed(ours);
}

std::vector<Trait> traits_of(const Provenance& run, const Provenance& other) {
  return {
      {Aspect::Device, "device", device_key(run.device), run.device.name},
      {Aspect::Driver, "driver", run.device.driver + " " + run.device.driver_version},
      {Aspect::Version, "version of scanbench", run.version},
      {Aspect::Build, "build of scanbench", run.revision},
      {Aspect::Sweep, "sweep", run.sweep_hash},
      {Aspect::Shard, "shard of the sweep", fmt::format("{}/{}", run.shard, run.shards)},
      {Aspect::Profile, "profile", run.profile_name.empty() ? "" : "#" + run.profile_hash,
       trimmed(run.profile_name + " " + run.profile_hash)},
      {Aspect::Kernels, "version of a kernel", changed(run.kernel_hashes, other.kernel_hashes)},
      {Aspect::Data, "version of the --input data", run.input_hash},
      {Aspect::Timer, "timer", run.timer},
      {Aspect::Eviction, "--evict-mib", run.evict_bytes == 0 ? "" : format_bytes(run.evict_bytes)},
      {Aspect::Limits, "--limit", listed(run.lowered_limits)},
      {Aspect::Libraries, "version of a library", changed(run.libraries, other.libraries)},
      {Aspect::Variables, "environment for the driver", run.environment ? listed(*run.environment) : ""},
  };
}

}  // namespace

std::string Provenance::title() const {
  return fmt::format("{}{}{}, driver {} {}", label, label.empty() ? "" : ", ", device.name, device.driver,
                     device.driver_version);
}

bool Difference::is_in(std::initializer_list<Aspect> aspects) const { return std::ranges::count(aspects, aspect) > 0; }

std::vector<Difference> differences(const Provenance& one, const Provenance& other) {
  const std::vector<Trait> ours = traits_of(one, other);
  const std::vector<Trait> theirs = traits_of(other, one);
  std::vector<Difference> found;
  for (std::size_t i = 0; i < ours.size(); ++i) {
    if (ours[i].key.empty() || theirs[i].key.empty() || ours[i].key == theirs[i].key) continue;
    found.push_back({ours[i].aspect, ours[i].what, ours[i].shown, theirs[i].shown});
  }
  return found;
}

}  // namespace scanbench
