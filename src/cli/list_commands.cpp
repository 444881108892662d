// The commands that only list things: devices and kernels.
#include <algorithm>

#include "backend/vulkan/vulkan_backend.h"
#include "base/json.h"
#include "base/numbers.h"
#include "cli/commands.h"
#include "kernel/assumes_json.h"
#include "kernel/catalog.h"
#include "platform/streams.h"

namespace scanbench {
namespace {

Json device_json(const Description& device, std::size_t index) {
  Json json = identity_json(device);
  json.update({{"index", index},
               {"usable", device.unusable.empty()},
               {"subgroup_size", device.limits.subgroup_size},
               {"subgroup_size_range", {device.limits.min_subgroup_size, device.limits.max_subgroup_size}},
               {"timestamp_period_ns", device.timestamp_period_ns}});
  for (const auto& name : limit_names()) json["limits"][name] = limit_named(device.limits, name);
  return json;
}

void print_device(const Description& device, std::size_t index) {
  print_text(fmt::format("{}: {} ({}), driver {} {}, Vulkan {}\n", index, device.name, device.type, device.driver,
                         device.driver_version, device.api));
  if (!device.unusable.empty()) return print_text(fmt::format("   not usable: {}\n", device.unusable));
  const Limits& limits = device.limits;
  print_text(fmt::format("   {:<17} {} (from {} to {})\n", "subgroup size", limits.subgroup_size,
                         limits.min_subgroup_size, limits.max_subgroup_size));
  for (const auto& name : limit_names()) {
    const std::uint64_t value = limit_named(limits, name);
    print_text(
        fmt::format("   {:<17} {}{}\n", name, value, name.ends_with("_bytes") ? " (" + format_bytes(value) + ")" : ""));
  }
}

Names needs_of(const Kernel& kernel) {
  Names needs;
  if (const Function* function = kernel.function(); function != nullptr && function->is_compiled())
    needs = function->is_cuda() ? Names{"an NVIDIA GPU", "nvcc"} : Names{"a C++20 compiler"};
  if (kernel.needs_subgroups) needs.emplace_back("subgroup operations");
  if (kernel.needs_forward_progress) needs.emplace_back("forward progress between workgroups");
  return needs;
}

// What the manifest says that it does, by key. A key that it leaves open is missing.
std::vector<std::pair<std::string, Names>> claims_of(const Kernel& kernel) {
  std::vector<std::pair<std::string, Names>> claims;
  const auto add = [&](const char* key, const auto& values) {
    if (!values.empty()) claims.emplace_back(key, Names());
    for (const auto value : values) claims.back().second.push_back(name_of(value));
  };
  add("types", kernel.types);
  add("ops", kernel.ops);
  add("modes", kernel.modes);
  return claims;
}

Json kernel_json(const Kernel& kernel) {
  Json json = {{"name", kernel.name},
               {"description", kernel.description},
               {"baseline", is_baseline(kernel.name)},
               {"contract", kernel.native() != nullptr ? Json() : Json(kernel.contract.index())},
               {"schedule", kernel.scheduled() == nullptr ? Json() : Json(name_of(kernel.scheduled()->schedule))},
               {"needs", needs_of(kernel)},
               {"parameters", Json::object()}};
  if (const Planned* planned = kernel.planned()) json["plan"] = planned->plan;
  if (const Function* function = kernel.function()) json["source"] = function->source;
  for (const auto& [key, names] : claims_of(kernel)) json[key] = names;
  if (kernel.assumes.any()) json["assumes"] = assumes_json(kernel.assumes);
  for (const auto& parameter : kernel.parameters) json["parameters"][parameter.name] = parameter.values;
  return json;
}

void print_kernel(const Kernel& kernel) {
  print_text(fmt::format("{}\n   {}\n", kernel.name, kernel.description));
  if (const Planned* planned = kernel.planned()) {
    print_text(fmt::format("   {:<15} {}\n", "plan", planned->plan));
  } else if (const Function* function = kernel.function()) {
    print_text(fmt::format("   {:<15} {}\n", "source", function->source));
  } else if (!is_baseline(kernel.name)) {
    print_text(fmt::format("   {:<15} {}\n", "schedule", name_of(kernel.scheduled()->schedule)));
  }
  for (const auto& [key, names] : claims_of(kernel)) print_text(fmt::format("   {:<15} {}\n", key, joined(names)));
  if (!needs_of(kernel).empty()) print_text(fmt::format("   {:<15} {}\n", "needs", joined(needs_of(kernel))));
  if (kernel.assumes.any()) print_text(fmt::format("   {:<15} {}\n", "assumes", joined(kernel.assumes.in_words())));
  for (const auto& parameter : kernel.parameters) {
    Names values;
    for (const std::uint32_t value : parameter.values) values.push_back(std::to_string(value));
    print_text(fmt::format("   {:<15} {}\n", parameter.name, joined(values)));
  }
}

}  // namespace

int devices_command(bool as_json) {
  const std::vector<Description> devices = list_devices();
  Json json = Json::array();
  for (std::size_t i = 0; i < devices.size(); ++i) {
    json.push_back(device_json(devices[i], i));
    if (!as_json) print_device(devices[i], i);
  }
  if (as_json) print_bytes(dump_json(json, 2) + "\n");
  return kPassed;
}

int kernels_command(const Names& names, bool as_json) {
  std::vector<Kernel> kernels = names.empty() ? built_in_kernels() : std::vector<Kernel>();
  for (const auto& name : names) std::ranges::copy(find_kernels(name, {}), std::back_inserter(kernels));
  Json json = Json::array();
  for (const auto& kernel : kernels) {
    json.push_back(kernel_json(kernel));
    if (!as_json) print_kernel(kernel);
  }
  print_bytes(as_json ? dump_json(json, 2) + "\n"
                      : "\nA parameter's default is the first value that fits the type and the device.\n");
  return kPassed;
}

}  // namespace scanbench
