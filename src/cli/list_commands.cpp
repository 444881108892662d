// The commands that only list things: devices, kernels and --dry-run.
#include <algorithm>

#include "cli/commands.h"
#include "cli/output.h"
#include "kernel/catalog.h"
#include "notation/json.h"
#include "notation/numbers.h"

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
  fmt::print("{}: {} ({}), driver {} {}, Vulkan {}\n", index, device.name, device.type, device.driver,
             device.driver_version, device.api);
  if (!device.unusable.empty()) return fmt::print("   not usable: {}\n", device.unusable);
  const Limits& limits = device.limits;
  fmt::print("   {:<17} {} (from {} to {})\n", "subgroup size", limits.subgroup_size, limits.min_subgroup_size,
             limits.max_subgroup_size);
  for (const auto& name : limit_names()) {
    const std::uint64_t value = limit_named(limits, name);
    fmt::print("   {:<17} {}{}\n", name, value, name.ends_with("_bytes") ? " (" + format_bytes(value) + ")" : "");
  }
}

Names needs_of(const Kernel& kernel) {
  if (kernel.name == kCubBaseline) return {"an NVIDIA GPU", "a build with CUDA"};
  Names needs;
  if (kernel.needs_subgroups) needs.emplace_back("subgroup operations");
  if (kernel.needs_forward_progress) needs.emplace_back("forward progress between workgroups");
  return needs;
}

Json kernel_json(const Kernel& kernel) {
  Json json = {{"name", kernel.name},
               {"description", kernel.description},
               {"baseline", is_baseline(kernel.name)},
               {"schedule", kernel.folder.empty() ? Json() : Json(name_of(kernel.schedule))},
               {"needs", needs_of(kernel)},
               {"parameters", Json::object()}};
  for (const auto& parameter : kernel.parameters) json["parameters"][parameter.name] = parameter.values;
  return json;
}

void print_kernel(const Kernel& kernel) {
  fmt::print("{}\n   {}\n", kernel.name, kernel.description);
  if (!is_baseline(kernel.name)) fmt::print("   {:<15} {}\n", "schedule", name_of(kernel.schedule));
  if (!needs_of(kernel).empty()) fmt::print("   {:<15} {}\n", "needs", joined(needs_of(kernel)));
  for (const auto& parameter : kernel.parameters) {
    Names values;
    for (const std::uint32_t value : parameter.values) values.push_back(std::to_string(value));
    fmt::print("   {:<15} {}\n", parameter.name, joined(values));
  }
}

// The arrays and the eviction buffer. Other scratch is a small fraction, and known only once a kernel is compiled.
std::uint64_t memory_needed(const Request& request, const Group& group, const Case& spec) {
  const auto kernel = std::ranges::find(request.sweep.kernels, spec.kernel, &Kernel::name);
  const bool third_array =
      kernel != request.sweep.kernels.end() && kernel->separate_partials && group.problem.mode != Mode::Reduce;
  return (third_array ? 3 : 2) * group.problem.n * info(group.problem.type).bytes + request.settings.evict_bytes;
}

}  // namespace

int devices_command(bool as_json) {
  const std::vector<Description> devices = list_devices();
  Json json = Json::array();
  for (std::size_t i = 0; i < devices.size(); ++i) {
    json.push_back(device_json(devices[i], i));
    if (!as_json) print_device(devices[i], i);
  }
  if (as_json) fmt::print("{}\n", dump_json(json, 2));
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
  fmt::print("{}\n", as_json ? dump_json(json, 2)
                             : "\nA parameter's default is the first value that fits the type and the device.");
  return kPassed;
}

int dry_run_command(const Request& request) {
  std::size_t cases = 0;
  std::uint64_t most = 0;
  for (const auto& group : shard_of(expand(request.sweep), request.shard, request.shards)) {
    std::uint64_t shared_bytes = 0;
    std::uint64_t cub_bytes = 0;  // It keeps arrays of its own beside those that the shaders share.
    for (const auto& spec : group.cases) {
      const std::uint64_t bytes = memory_needed(request, group, spec);
      fmt::print("{:<60} {:>10}\n", blank_row(group, spec).name, format_bytes(bytes));
      std::uint64_t& held = spec.kernel == kCubBaseline ? cub_bytes : shared_bytes;
      held = std::max(held, bytes);
      ++cases;
    }
    most = std::max(most, shared_bytes + cub_bytes);
  }
  fmt::print("\n{} cases; they need about {} of device memory at once\n", cases, format_bytes(most));
  return kPassed;
}

}  // namespace scanbench
