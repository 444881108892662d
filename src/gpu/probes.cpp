#include "gpu/probes.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "kernel/catalog.h"
#include "shader/arguments.h"

namespace scanbench {
namespace {

constexpr std::uint32_t kIterations = 70'000;  // The one known cap is 65,535.

}  // namespace

std::uint32_t DriverProbes::subgroup_size(std::uint32_t claimed) {
  if (!subgroup_sizes_.contains(claimed)) subgroup_sizes_[claimed] = run("lanes.comp", 0, claimed);
  return subgroup_sizes_[claimed];
}

std::uint32_t DriverProbes::loop_cap() {
  if (!loop_cap_) loop_cap_ = run("loop.comp", kIterations, 0) % kIterations;
  return *loop_cap_;
}

std::uint32_t DriverProbes::run(const char* file, std::uint32_t count, std::uint32_t subgroup_size) {
  const Spirv spirv = compile_shader(kernels_folder() / "harness", file, {{"CLAIMED", subgroup_size}});
  const Pipeline pipeline(harness_.device(), {spirv, read_needs(spirv)}, subgroup_size);
  std::array<std::uint32_t, kHarnessGroupSize> answer{};
  const Buffer result(harness_.device(), sizeof answer);
  const auto address = static_cast<std::int64_t>(result.address());
  const Arguments job{{"quads", address},
                      {"result", address},
                      {"source", address},
                      {"count", std::int64_t{count}},
                      {"reads_source", std::int64_t{0}}};
  harness_.device().submit([&](VkCommandBuffer commands) {
    result.fill(commands, 0);
    barrier(commands);
    pipeline.bind(commands, pack(pipeline.needs().push, job, {}, "the job"));
    vkCmdDispatch(commands, 1, 1, 1);
  });
  harness_.download(result, 0, harness_.staging().first(sizeof answer));
  std::memcpy(answer.data(), harness_.staging().data(), sizeof answer);
  return std::ranges::max(answer);
}

}  // namespace scanbench
