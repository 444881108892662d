#include "backend/vulkan/harness.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "plan/plan.h"

namespace scanbench {
namespace {

constexpr std::uint64_t kQuadBytes = 16;
constexpr std::uint64_t kBindingAlignment = 256;  // The most that Vulkan lets a device ask for.
constexpr std::uint64_t kControlSteps = 1000;
constexpr std::uint32_t kPoisonWord = 0x7FF75EED;

// Beyond its caches, a CPU gains nothing from poisoning in a scan's order, and its fills are several times faster.
constexpr std::uint64_t kCpuCacheBytes = std::uint64_t{32} << 20;

std::uint64_t staging_bytes(const Limits& limits) {
  return std::clamp(std::bit_floor(limits.memory_bytes / 64), kGuardBytes, std::uint64_t{128} << 20);
}

// What digest.comp gives.
std::uint64_t digest_on_host(std::span<const std::byte> bytes) {
  const auto* words = reinterpret_cast<const std::uint32_t*>(bytes.data());
  std::uint32_t low = 0;
  std::uint32_t high = 0;
  for (std::uint32_t i = 0, count = bytes.size() / 4; i < count; ++i) {
    std::uint32_t hash = words[i] + i * 0x9E3779B9U;
    hash = (hash ^ hash >> 16) * 0x85EBCA6BU;
    hash = (hash ^ hash >> 13) * 0xC2B2AE35U;
    hash ^= hash >> 16;
    low += hash;
    high += hash * (hash >> 7 | 1U);
  }
  return std::uint64_t{high} << 32 | low;
}

}  // namespace

Harness::Harness(Device& device, const Limits& limits, std::uint64_t evict_bytes)
    : device_(device),
      evict_bytes_(evict_bytes),
      evict_(device, "evict.comp"),
      control_(device, "control.comp"),
      digest_(device, "digest.comp"),
      poison_(device, "poison.comp"),
      refill_(device, "refill.comp"),
      staging_(device, staging_bytes(limits), Buffer::Place::Host),
      result_(device, sizeof(std::uint64_t)),
      timer_(device, kMostWarmUps + 1, limits.timestamp_bits) {
  // Some drivers finish compiling at the first dispatch, which must not count against a scan's timeout.
  device_.submit([&](VkCommandBuffer commands) {
    for (const HarnessShader* shader : {&evict_, &poison_, &refill_}) {
      shader->record(commands, {.result = &result_, .workgroups = 0});
      barrier(commands);
    }
  });
}

void Harness::upload(const Buffer& buffer, std::uint64_t offset, std::span<std::byte> bytes) {
  const VkBufferCopy region{staging_offset(bytes), offset, bytes.size()};
  device_.submit(
      [&](VkCommandBuffer commands) { vkCmdCopyBuffer(commands, staging_.handle(), buffer.handle(), 1, &region); });
}

void Harness::download(const Buffer& buffer, std::uint64_t offset, std::span<std::byte> bytes) {
  device_.submit([&](VkCommandBuffer commands) { download(commands, buffer, offset, bytes); });
}

void Harness::download(VkCommandBuffer commands, const Buffer& buffer, std::uint64_t offset,
                       std::span<std::byte> bytes) const {
  const VkBufferCopy region{offset, staging_offset(bytes), bytes.size()};
  vkCmdCopyBuffer(commands, buffer.handle(), staging_.handle(), 1, &region);
}

std::uint64_t Harness::digest(const Buffer& buffer) {
  const std::uint64_t quads = buffer.bytes() / kQuadBytes;
  // A CPU driver loads lane by lane, which makes its shader several times slower than a loop.
  if (device_.physical().description.is_cpu() && buffer.bytes() <= staging().size()) {
    const auto bytes = staging().first(quads * kQuadBytes);
    download(buffer, 0, bytes);
    return digest_on_host(bytes);
  }
  device_.submit([&](VkCommandBuffer commands) {
    result_.fill(commands, 0);
    barrier(commands);
    digest_.record(commands, {.result = &result_,
                              .workgroups = std::min<std::uint64_t>(quads / kHarnessGroupSize / 64 + 1, 4096),
                              .count = quads,
                              .unit_bytes = kQuadBytes,
                              .quads = {&buffer}});
  });
  std::uint64_t sums = 0;
  download(result_, 0, staging().first(sizeof sums));
  std::memcpy(&sums, staging().data(), sizeof sums);
  return sums;
}

void Harness::evict(VkCommandBuffer commands) {
  if (!victim_) victim_.emplace(device_, evict_bytes_);
  const std::uint64_t quads = evict_bytes_ / kQuadBytes;
  evict_.record(commands, {.result = &result_,
                           .workgroups = quads / kHarnessGroupSize / 4,
                           .count = quads,
                           .unit_bytes = kQuadBytes,
                           .quads = {&*victim_}});
}

void Harness::poison(VkCommandBuffer commands, const Buffer& target, std::uint64_t bytes, const Buffer* source) const {
  const std::uint64_t words = bytes / 4;
  if (words == 0) return;
  if (bytes > kCpuCacheBytes && device_.physical().description.is_cpu())
    return vkCmdFillBuffer(commands, target.handle(), kGuardBytes, 4 * words, kPoisonWord);
  poison_.record(commands, {.result = &result_,
                            .workgroups = divide_up(bytes, 2 * kQuadBytes * kHarnessGroupSize),
                            .count = words,
                            .unit_bytes = 4,
                            .quads = {&target, kGuardBytes},
                            .source = {source, kGuardBytes}});
}

bool Harness::accepts(const Refill& refill) const {
  return refill.target.offset % 4 == 0 && refill.source.offset % 4 == 0 &&
         refill.bytes + kBindingAlignment <= std::min(kCpuCacheBytes, device_.limits().binding_bytes);
}

void Harness::refill(VkCommandBuffer commands, const Refill& refill) const {
  const auto aligned = [](Place place) { return Place{place.buffer, place.offset - place.offset % kBindingAlignment}; };
  refill_.record(commands, {.result = &result_,
                            .workgroups = divide_up(refill.bytes, kQuadBytes * kHarnessGroupSize),
                            .count = refill.bytes,
                            .quads = aligned(refill.target),
                            .source = aligned(refill.source),
                            .skip = refill.target.offset % kBindingAlignment / 4,
                            .source_skip = refill.source.offset % kBindingAlignment / 4,
                            .period = divide_up(refill.source_bytes, 4)});
}

double Harness::control_ns() {
  const double host_ns = device_.submit([&](VkCommandBuffer commands) {
    timer_.reset(commands);
    for (int i = 0; i < 3; ++i) {
      timer_.start(commands);
      control_.record(commands, {.result = &result_, .count = kControlSteps});
      timer_.stop(commands);
    }
  });
  double best = host_ns;
  for (const auto time : timer_.read(host_ns)) best = std::min(best, time.value_or(best));
  return best;
}

void Harness::load() {
  device_.submit([&](VkCommandBuffer commands) {
    for (int i = 0; i < 16; ++i) {
      if (victim_) evict(commands);
      control_.record(commands, {.result = &result_, .workgroups = victim_ ? 512U : 2048U, .count = kControlSteps});
      barrier(commands);
    }
  });
}

}  // namespace scanbench
