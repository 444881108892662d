// The part of provenance.h that writes and reads JSON.
#include "base/json.h"
#include "base/numbers.h"
#include "results/provenance.h"

namespace scanbench {
namespace {

constexpr std::uint64_t kResultFormat = 1;

// Reads the value at a JSON pointer, if it is there.
template <typename T>
void read_key(const Json& json, const char* pointer, T& target) {
  const Json::json_pointer place(pointer);
  if (!json.contains(place) || json[place].is_null()) return;
  interpret_json(pointer + 1, [&] {
    if constexpr (std::is_unsigned_v<T>) {
      target = static_cast<T>(whole_number(json[place], std::numeric_limits<T>::max()));
    } else {
      json[place].get_to(target);
    }
  });
}

Description read_identity(const Json& json) {
  Description device;
  json.at("name").get_to(device.name);
  json.at("driver").get_to(device.driver);
  json.at("driver_version").get_to(device.driver_version);
  read_key(json, "/type", device.type);
  read_key(json, "/vendor", device.vendor);
  read_key(json, "/vendor_id", device.vendor_id);
  read_key(json, "/device_id", device.device_id);
  read_key(json, "/api", device.api);
  read_key(json, "/memory_bytes", device.limits.memory_bytes);
  return device;
}

}  // namespace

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

Json context_json(const Provenance& run) {
  Json json = {
      {"format", kResultFormat},
      {"version", run.version},
      {"revision", run.revision},
      {"command", run.command},
      {"label", run.label},
      {"seed", run.seed},
      {"os", run.os},
      {"complete", run.complete},
      {"suite", {{"name", run.suite.name}, {"version", run.suite.version}, {"hash", run.sweep_hash}}},
      {"shard", {run.shard, run.shards}},
      {"profile", {{"name", run.profile_name}, {"hash", run.profile_hash}}},
      {"kernel_hashes", run.kernel_hashes},
      {"timer", run.timer},
      {"evict_bytes", run.evict_bytes},
      {"lowered_limits", run.lowered_limits},
      {"device", identity_json(run.device)},
  };
  if (!run.input_hash.empty()) json["input_hash"] = run.input_hash;
  if (!run.libraries.empty()) json["libraries"] = run.libraries;
  if (run.criteria) json["criteria"] = {{"threshold", run.criteria->threshold}, {"cases", run.criteria->cases}};
  if (run.environment) json["environment"] = *run.environment;
  return {{"date", run.date},
          {"executable", "scanbench"},
          {"num_cpus", run.cpus},
          {"caches", Json::array()},
          {"scanbench", json}};
}

Provenance read_context(const Json& context) {
  const Json& json = context.at("scanbench");
  const std::uint64_t format = in_context("format", [&] { return whole_number(json.at("format"), UINT32_MAX); });
  if (format != kResultFormat) {
    throw usage_error("it has format {}, and this scanbench reads format {}; use a newer scanbench", format,
                      kResultFormat);
  }
  Provenance run;
  run.device = read_identity(json.at("device"));
  json.at("complete").get_to(run.complete);
  read_key(context, "/date", run.date);
  read_key(context, "/num_cpus", run.cpus);
  read_key(json, "/version", run.version);
  read_key(json, "/revision", run.revision);
  read_key(json, "/command", run.command);
  read_key(json, "/label", run.label);
  read_key(json, "/seed", run.seed);
  read_key(json, "/os", run.os);
  read_key(json, "/suite/name", run.suite.name);
  read_key(json, "/suite/version", run.suite.version);
  read_key(json, "/suite/hash", run.sweep_hash);
  read_key(json, "/shard/0", run.shard);
  read_key(json, "/shard/1", run.shards);
  read_key(json, "/profile/name", run.profile_name);
  read_key(json, "/profile/hash", run.profile_hash);
  read_key(json, "/kernel_hashes", run.kernel_hashes);
  read_key(json, "/input_hash", run.input_hash);
  read_key(json, "/timer", run.timer);
  read_key(json, "/evict_bytes", run.evict_bytes);
  read_key(json, "/lowered_limits", run.lowered_limits);
  read_key(json, "/libraries", run.libraries);
  if (json.contains("environment")) read_key(json, "/environment", run.environment.emplace());
  if (run.shard < 1 || run.shard > run.shards) throw usage_error("there is no shard {}/{}", run.shard, run.shards);
  return run;
}

}  // namespace scanbench
