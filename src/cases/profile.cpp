#include "cases/profile.h"

#include <algorithm>
#include <tuple>

#include "base/hash.h"
#include "base/json.h"
#include "base/lists.h"
#include "base/numbers.h"
#include "base/spelling.h"
#include "kernel/catalog.h"
#include "kernel/role.h"
#include "platform/system.h"

namespace scanbench {
namespace {

constexpr std::uint64_t kProfileFormat = 1;

bool is_tuned_for(const Axis& axis) { return axis.kind == Axis::Workload && axis.read && axis.key != "n"; }

Tuning read_tuning(const Json& item) {
  Names keys{"kernel", "ranges"};
  for (const Axis& axis : axes()) {
    if (is_tuned_for(axis)) keys.push_back(axis.key);
  }
  const Json json = with_known_keys(item, keys);
  Tuning tuning{{json.at("kernel").get<std::string>()}};
  for (const Axis& axis : axes()) {
    if (is_tuned_for(axis) && (axis.in_every_name || json.contains(axis.key))) {
      axis.set(tuning.id, json.at(axis.key).get<std::string>());
    }
  }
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
  Json json = {{"kernel", tuning.id.kernel}};
  for (const Axis& axis : axes()) {
    if (is_tuned_for(axis) && axis.shows_in(tuning.id)) json[axis.key] = axis.get(tuning.id);
  }
  json["ranges"] = Json::array();
  for (const auto& range : tuning.ranges)
    json["ranges"].push_back({{"from_n", range.from_n}, {"params", range.params}});
  return json;
}

bool is_cheap(Op op) { return op != Op::LogAddExp && op != Op::Custom; }

const Tuning* nearest_tuning(const Profile& profile, const Case& id) {
  const auto likeness = [&](const Tuning& tuning) {
    const Problem& ours = id.problem;
    const Problem& tuned = tuning.id.problem;
    const bool is_same_slab = tuned.segments.columns == ours.segments.columns &&
                              (!ours.segments.has_columns() || tuned.segments.length == ours.segments.length);
    const bool serves = folded(tuning.id.kernel) == folded(id.kernel) && tuned.input_bytes() == ours.input_bytes() &&
                        tuned.output_bytes() == ours.output_bytes() && is_same_slab &&
                        tuned.segments.by == ours.segments.by && tuned.scope == ours.scope &&
                        (tuned.mode == Mode::Select) == (ours.mode == Mode::Select) &&
                        (tuned.op == ours.op || (is_cheap(tuned.op) && is_cheap(ours.op)));
    const auto agrees = [&](const Axis& axis) { return axis.get(tuning.id) == axis.get(id); };
    return std::tuple(serves, tuned.type == ours.type, tuned.element().is_float == ours.element().is_float,
                      tuned.op == ours.op, tuned.mode == ours.mode, std::ranges::count_if(axes(), agrees));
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

Case tuned_case(const Case& id) {
  Case tuned{id.kernel};
  for (const Axis& axis : axes()) {
    if (is_tuned_for(axis)) axis.set(tuned, axis.get(id));
  }
  return tuned;
}

void Profile::put(Tuning tuning, std::uint64_t up_to_n) {
  const auto key = [](const Tuning& each) { return each.id.name(); };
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
  std::ranges::sort(tunings, {}, [](const Tuning& each) {
    return std::tuple(each.id.kernel, each.id.problem.type, each.id.problem.op, each.id.problem.mode, each.id.name());
  });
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
    if (profile.is_for(device) && !profile.tunings.empty()) return profile;
  }
  return {};
}

void require_known_names(const Profile& profile, const std::vector<Kernel>& kernels) {
  constexpr std::size_t kMostSlips = 2;
  const auto is_named = [](const Tuning& tuning) {
    return [&](const Kernel& kernel) { return folded(kernel.name) == folded(tuning.id.kernel); };
  };
  Names untuned;
  for (const Kernel& kernel : kernels) {
    if (std::ranges::none_of(profile.tunings, [&](const Tuning& tuning) { return is_named(tuning)(kernel); }))
      untuned.push_back(kernel.name);
  }
  const bool has_scan = std::ranges::any_of(kernels, [](const Kernel& kernel) { return !is_baseline(kernel.name); });
  const bool serves_no_scan = has_scan && untuned.size() == kernels.size();
  for (const Tuning& tuning : profile.tunings) {
    if (const auto kernel = std::ranges::find_if(kernels, is_named(tuning)); kernel != kernels.end()) {
      for (const auto& range : tuning.ranges) {
        for (const auto& [name, value] : range.params)
          choose_name(name, kernel->parameter_names(), "parameter of " + kernel->name);
      }
    } else if (std::ranges::none_of(built_in_kernels(), is_named(tuning))) {
      const auto is_near = [&](const std::string& name) { return slips_between(tuning.id.kernel, name) <= kMostSlips; };
      if (serves_no_scan || std::ranges::any_of(untuned, is_near))
        choose_name(tuning.id.kernel, untuned, "kernel in this sweep");
    }
  }
}

void apply_profile(const Profile& profile, Group& group) {
  for (auto& job : group.jobs) {
    const Tuning* tuning = nearest_tuning(profile, job.id);
    if (tuning == nullptr) continue;
    for (const auto& range : tuning->ranges) {
      if (!job.id.has_size()) add_once(job.tuned, range.params);
      if (job.id.problem.n >= range.from_n) job.preferred = range.params;
    }
  }
}

}  // namespace scanbench
