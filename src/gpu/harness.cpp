#include "gpu/harness.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "kernel/catalog.h"

namespace scanbench {
namespace {

constexpr std::uint64_t kQuadBytes = 16;
constexpr std::uint64_t kWorkgroupSize = 128;  // As in harness.glsl.
constexpr std::uint64_t kControlSteps = 1000;

struct Job {
  VkDeviceAddress quads;
  VkDeviceAddress result;
  std::uint32_t count;
};

Pipeline build(const Device& device, const char* file) {
  return {device, compile_shader(kernels_folder() / "harness", file, {})};
}

std::uint64_t staging_bytes(const Limits& limits) {
  return std::clamp(std::bit_floor(limits.memory_bytes / 64), kGuardBytes, std::uint64_t{128} << 20);
}

}  // namespace

Harness::Harness(Device& device, const Limits& limits, std::uint64_t evict_bytes)
    : device_(device),
      evict_bytes_(evict_bytes),
      evict_(build(device, "evict.comp")),
      control_(build(device, "control.comp")),
      digest_(build(device, "digest.comp")),
      staging_(device, staging_bytes(limits), Buffer::Place::Host),
      result_(device, sizeof(std::uint64_t)),
      timer_(device, kLongestLeadIn + 1, limits.timestamp_bits) {
  // Some drivers finish compiling at the first dispatch, which must not count against a scan's timeout.
  device_.submit([&](VkCommandBuffer commands) { dispatch(commands, evict_, 0, 0, 0); });
}

void Harness::dispatch(VkCommandBuffer commands, const Pipeline& pipeline, VkDeviceAddress quads, std::uint64_t count,
                       std::uint64_t workgroups) const {
  pipeline.dispatch(commands, Job{quads, result_.address(), static_cast<std::uint32_t>(count)},
                    static_cast<std::uint32_t>(std::min(workgroups, device_.limits().workgroups)));
}

void Harness::upload(const Buffer& buffer, std::uint64_t offset, std::span<std::byte> bytes) {
  const VkBufferCopy region{staging_offset(bytes), offset, bytes.size()};
  device_.submit(
      [&](VkCommandBuffer commands) { vkCmdCopyBuffer(commands, staging_.handle(), buffer.handle(), 1, &region); });
}

void Harness::download(const Buffer& buffer, std::uint64_t offset, std::span<std::byte> bytes) {
  const VkBufferCopy region{offset, staging_offset(bytes), bytes.size()};
  device_.submit(
      [&](VkCommandBuffer commands) { vkCmdCopyBuffer(commands, buffer.handle(), staging_.handle(), 1, &region); });
}

std::uint64_t Harness::digest(const Buffer& buffer) {
  const std::uint64_t quads = buffer.bytes() / kQuadBytes;
  device_.submit([&](VkCommandBuffer commands) {
    result_.fill(commands, 0);
    barrier(commands);
    dispatch(commands, digest_, buffer.address(), quads,
             std::min<std::uint64_t>(quads / kWorkgroupSize / 64 + 1, 4096));
  });
  std::uint64_t sums = 0;
  download(result_, 0, staging().first(sizeof sums));
  std::memcpy(&sums, staging().data(), sizeof sums);
  return sums;
}

void Harness::evict(VkCommandBuffer commands) {
  if (!victim_) victim_.emplace(device_, evict_bytes_);
  const std::uint64_t quads = evict_bytes_ / kQuadBytes;
  dispatch(commands, evict_, victim_->address(), quads, quads / kWorkgroupSize / 4);
}

double Harness::control_ns() {
  const double host_ns = device_.submit([&](VkCommandBuffer commands) {
    timer_.reset(commands);
    for (int i = 0; i < 3; ++i) {
      timer_.start(commands);
      dispatch(commands, control_, 0, kControlSteps, 1);
      timer_.stop(commands);
    }
  });
  double best = host_ns;
  for (const auto time : timer_.read()) best = std::min(best, time.value_or(best));
  return best;
}

void Harness::load() {
  device_.submit([&](VkCommandBuffer commands) {
    for (int i = 0; i < 16; ++i) {
      evict(commands);
      dispatch(commands, control_, 0, kControlSteps, 512);
      barrier(commands);
    }
  });
}

}  // namespace scanbench
