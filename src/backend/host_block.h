// A block in the host's own memory.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstring>
#include <functional>
#include <string_view>

#include "backend/runner.h"
#include "base/parallel.h"

namespace scanbench {

constexpr std::size_t kHostStagingBytes = std::size_t{1} << 20;

class HostBlock : public Block {
 public:
  void upload(std::uint64_t offset, std::span<std::byte> bytes) override {
    std::memcpy(&on_host(true)[offset], bytes.data(), bytes.size());
  }
  void download(std::uint64_t offset, std::span<std::byte> bytes) override {
    std::memcpy(bytes.data(), &on_host(false)[offset], bytes.size());
  }

  std::span<std::byte> on_host(bool /*will_write*/) override { return bytes_; }

  void fill(std::uint32_t word) override {
    for_each_chunk([&](std::size_t /*chunk*/, std::span<std::byte> bytes) {
      std::fill_n(reinterpret_cast<std::uint32_t*>(bytes.data()), bytes.size() / sizeof word, word);
    });
  }

  std::uint64_t digest() override {
    std::atomic<std::uint64_t> sum = 0;
    for_each_chunk([&](std::size_t chunk, std::span<std::byte> bytes) {
      sum +=
          std::hash<std::string_view>()({reinterpret_cast<const char*>(bytes.data()), bytes.size()}) * (2 * chunk + 1);
    });
    return sum;
  }

 protected:
  std::span<std::byte> bytes_;  // With the guards.

 private:
  static constexpr std::size_t kChunkBytes = std::size_t{16} << 20;

  void for_each_chunk(const std::function<void(std::size_t, std::span<std::byte>)>& action) const {
    parallel_for((bytes_.size() + kChunkBytes - 1) / kChunkBytes, [&](std::size_t chunk) {
      action(chunk, bytes_.subspan(chunk * kChunkBytes, std::min(kChunkBytes, bytes_.size() - chunk * kChunkBytes)));
    });
  }
};

}  // namespace scanbench
