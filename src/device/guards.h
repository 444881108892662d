// Guards: the memory on both sides of every buffer, which shows a stray read or write.
#pragma once

#include <cstdint>

namespace scanbench {

constexpr std::uint64_t kGuardBytes = std::uint64_t{64} << 10;

constexpr std::uint64_t guarded_bytes(std::uint64_t data_bytes) {
  return (data_bytes + 15) / 16 * 16 + 2 * kGuardBytes;
}

}  // namespace scanbench
