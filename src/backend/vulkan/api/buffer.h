// A buffer in an allocation of its own.
#pragma once

#include <cstddef>
#include <span>

#include "backend/vulkan/api/device.h"

namespace scanbench {

class Buffer {
 public:
  enum class Place { Device, Host };

  Buffer(const Device& device, std::uint64_t bytes, Place place = Place::Device);

  [[nodiscard]] VkBuffer handle() const { return buffer_.get(); }
  [[nodiscard]] VkDeviceAddress address() const { return address_; }
  [[nodiscard]] std::uint64_t bytes() const { return bytes_; }
  [[nodiscard]] std::span<std::byte> mapped() const { return mapped_; }  // Empty on the device.

  void fill(VkCommandBuffer commands, std::uint32_t word) const {
    vkCmdFillBuffer(commands, handle(), 0, bytes_, word);
  }

 private:
  std::uint64_t bytes_;
  Owned<VkDeviceMemory> memory_;
  Owned<VkBuffer> buffer_;
  VkDeviceAddress address_ = 0;
  std::span<std::byte> mapped_;
};

}  // namespace scanbench
