// A runner's claim on the host's memory. The system lets a process map more than there is, and kills some process once
// it is used.
#pragma once

#include <cstdint>

#include "platform/system.h"
#include "problem/failure.h"
#include "problem/problem.h"

namespace scanbench {

class HostAllowance {
 public:
  // Throws an `unsupported` Failure if the arrays of this problem cannot be had beside those of the other runners.
  HostAllowance(const Problem& problem, std::uint64_t wanted) : bytes(wanted) {
    if (problem.mode == Mode::Select && problem.n > UINT32_MAX)
      throw Failure(Status::Unsupported, "the count of select is a u32, so n must be below 2^32");
    const std::uint64_t available = host_memory_bytes() / 4 * 3 - taken;
    if (bytes > available)
      throw Failure(Status::Unsupported, "it needs {} bytes of host memory, and {} bytes are available", bytes,
                    available);
    taken += bytes;
  }
  HostAllowance(const HostAllowance&) = delete;
  HostAllowance& operator=(const HostAllowance&) = delete;
  ~HostAllowance() { taken -= bytes; }

  const std::uint64_t bytes;

 private:
  static inline std::uint64_t taken = 0;
};

}  // namespace scanbench
