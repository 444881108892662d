#include "cases/profile.h"

#include <algorithm>

#include "notation/hash.h"
#include "notation/json.h"
#include "notation/numbers.h"
#include "platform/system.h"

namespace scanbench {
namespace {

constexpr std::uint64_t kProfileFormat = 1;

Tuning read_tuning(const Json& item) {
  const Json json = with_known_keys(item, {"kernel", "type", "op", "mode", "cache", "ranges"});
  Tuning tuning{json.at("kernel").get<std::string>(), read_name<Type>(json, "type"), read_name<Op>(json, "op"),
                read_name<Mode>(json, "mode"), read_name<Cache>(json, "cache")};
  for (const Json& each : json.at("ranges")) {
    const Json range = with_known_keys(each, {"from_n", "params"});
    tuning.ranges.push_back({whole_number(range.at("from_n"), kMaxSize)});
    for (const auto& [name, value] : range.at("params").items()) {
      tuning.ranges.back().params[macro_name(name)] =
          static_cast<std::uint32_t>(whole_number(value, kMaxParameterValue));
    }
  }
  std::ranges::stable_sort(tuning.ranges, {}, &Tuning::Range::from_n);
  return tuning;
}

Json to_json(const Tuning& tuning) {
  Json json = {{"kernel", tuning.kernel},      {"type", name_of(tuning.type)},   {"op", name_of(tuning.op)},
               {"mode", name_of(tuning.mode)}, {"cache", name_of(tuning.cache)}, {"ranges", Json::array()}};
  for (const auto& range : tuning.ranges)
    json["ranges"].push_back({{"from_n", range.from_n}, {"params", range.params}});
  return json;
}

const Tuning* nearest_tuning(const Profile& profile, const Case& id) {
  const auto likeness = [&](const Tuning& tuning) {
    const Problem& problem = id.problem;
    return std::tuple(folded(tuning.kernel) == folded(id.kernel) && info(tuning.type).bytes == problem.element_bytes(),
                      tuning.type == problem.type, is_float(tuning.type) == is_float(problem.type),
                      tuning.op == problem.op, tuning.mode == problem.mode, tuning.cache == id.cache);
  };
  const auto nearest = std::ranges::max_element(profile.tunings, {}, likeness);
  return nearest != profile.tunings.end() && std::get<0>(likeness(*nearest)) ? &*nearest : nullptr;
}

Json to_json(const Profile& profile) {
  Json json = {{"scanbench_profile", kProfileFormat},
               {"device",
                {{"name", profile.device},
                 {"vendor_id", profile.vendor_id},
                 {"device_id", profile.device_id},
                 {"driver_version", profile.driver_version}}},
               {"tunings", Json::array()}};
  for (const auto& tuning : profile.tunings) json["tunings"].push_back(to_json(tuning));
  return json;
}

}  // namespace

void Profile::put(Tuning tuning, std::uint64_t up_to_n) {
  const auto key = [](const Tuning& each) { return std::tie(each.kernel, each.type, each.op, each.mode, each.cache); };
  const auto earlier = std::ranges::find(tunings, key(tuning), key);
  if (earlier != tunings.end() && up_to_n < kMaxSize) {
    for (auto range : earlier->ranges) {
      range.from_n = std::max(range.from_n, up_to_n + 1);
      if (tuning.ranges.back().from_n == range.from_n) tuning.ranges.pop_back();
      tuning.ranges.push_back(range);
    }
  }
  std::erase_if(tunings, [&](const Tuning& each) { return key(each) == key(tuning); });
  tunings.push_back(std::move(tuning));
  std::ranges::sort(tunings, {}, key);
}

Profile parse_profile(const std::string& text) {
  const Json document = parse_json(text);
  if (!document.contains("scanbench_profile")) throw usage_error("not a profile that scanbench tune wrote");
  if (document["scanbench_profile"] != kProfileFormat) {
    throw usage_error("it has profile format {}, and this scanbench reads format {}",
                      dump_json(document["scanbench_profile"]), kProfileFormat);
  }
  const Json json = with_known_keys(document, {"scanbench_profile", "device", "tunings"});
  const Json& device = json.at("device");
  Profile profile{"",
                  "",
                  device.at("name").get<std::string>(),
                  static_cast<std::uint32_t>(whole_number(device.at("vendor_id"), UINT32_MAX)),
                  static_cast<std::uint32_t>(whole_number(device.at("device_id"), UINT32_MAX)),
                  device.value("driver_version", "")};
  for (const Json& item : json.at("tunings")) profile.tunings.push_back(read_tuning(item));
  profile.hash = hash_text(dump_json(to_json(profile)));  // Of what it says, however that was written.
  return profile;
}

Profile read_profile(const std::filesystem::path& path) {
  const std::string text = read_text(path, kMaxConfigBytes);
  Profile profile = interpret_json(path.string(), [&] { return parse_profile(text); });
  profile.name = path.stem().string();
  return profile;
}

std::string profile_text(const Profile& profile) { return dump_json(to_json(profile), 2) + "\n"; }

std::filesystem::path profiles_folder() { return data_folder() / "configs" / "profiles"; }

Profile shipped_profile(const Description& device) {
  for (const auto& path : json_files_in(profiles_folder())) {
    Profile profile = read_profile(path);
    if (profile.is_for(device)) return profile;
  }
  return {};
}

void apply_profile(const Profile& profile, Group& group) {
  for (auto& job : group.jobs) {
    const Tuning* tuning = nearest_tuning(profile, job.id);
    if (tuning == nullptr) continue;
    for (const auto& range : tuning->ranges) {
      if (!job.id.has_size() && std::ranges::count(job.tuned, range.params) == 0) job.tuned.push_back(range.params);
      if (job.id.problem.n >= range.from_n) job.preferred = range.params;
    }
  }
}

}  // namespace scanbench
