// The device's side of measuring: transfers, cache eviction, poisoning results, digests and the clock's control shader.
#pragma once

#include <optional>

#include "backend/runner.h"
#include "backend/vulkan/api/timer.h"
#include "backend/vulkan/harness_shader.h"
#include "backend/vulkan/probes.h"

namespace scanbench {

// A copy of `bytes`, from a source that repeats after `source_bytes`.
struct Refill {
  Place target;
  Place source;
  std::uint64_t bytes;
  std::uint64_t source_bytes;
};

class Harness {
 public:
  // `limits` may be lower than the device's own.
  Harness(Device& device, const Limits& limits, std::uint64_t evict_bytes);

  [[nodiscard]] Device& device() const { return device_; }
  [[nodiscard]] DriverProbes& probes() { return probes_; }
  [[nodiscard]] Timer& timer() { return timer_; }
  [[nodiscard]] std::span<std::byte> staging() const { return staging_.mapped(); }

  // The device memory that it holds while such cases run.
  [[nodiscard]] std::uint64_t reserved_bytes(Cache cache) const {
    return (cache == Cache::Cold ? evict_bytes_ : 0) + staging_.bytes();
  }

  // `bytes` is a part of staging().
  void upload(const Buffer& buffer, std::uint64_t offset, std::span<std::byte> bytes);
  void download(const Buffer& buffer, std::uint64_t offset, std::span<std::byte> bytes);
  void download(VkCommandBuffer commands, const Buffer& buffer, std::uint64_t offset, std::span<std::byte> bytes) const;

  std::uint64_t digest(const Buffer& buffer);

  // The first eviction allocates its buffer.
  void evict(VkCommandBuffer commands);
  void free_eviction_buffer() { victim_.reset(); }

  // Overwrites `bytes` after the guard of `target` with garbage. With a `source`, it reads as much of that alongside.
  void poison(VkCommandBuffer commands, const Buffer& target, std::uint64_t bytes, const Buffer* source) const;

  // By a shader, which takes only a refill that starts on words, and is short enough for one binding and for a cache.
  [[nodiscard]] bool accepts(const Refill& refill) const;
  void refill(VkCommandBuffer commands, const Refill& refill) const;

  // The time of a short shader that depends on the clock alone.
  double control_ns();

  // A few milliseconds of heavy work for the arithmetic units, and among cold cases for the memory too.
  void load();

 private:
  [[nodiscard]] VkDeviceSize staging_offset(std::span<std::byte> part) const { return part.data() - staging().data(); }

  Device& device_;
  std::uint64_t evict_bytes_;
  HarnessShader evict_, control_, digest_, poison_, refill_;
  Buffer staging_, result_;
  std::optional<Buffer> victim_;
  Timer timer_;
  DriverProbes probes_{*this};
};

}  // namespace scanbench
