#include "backend/vulkan/probes.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "backend/vulkan/harness.h"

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
  const HarnessShader shader(harness_.device(), file, subgroup_size);
  std::array<std::uint32_t, kHarnessGroupSize> answer{};
  const Buffer result(harness_.device(), sizeof answer);
  harness_.device().submit([&](VkCommandBuffer commands) {
    result.fill(commands, 0);
    barrier(commands);
    shader.record(commands, {.result = &result, .count = count});
  });
  harness_.download(result, 0, harness_.staging().first(sizeof answer));
  std::memcpy(answer.data(), harness_.staging().data(), sizeof answer);
  return std::ranges::max(answer);
}

}  // namespace scanbench
