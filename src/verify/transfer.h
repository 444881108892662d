// Moves arrays between host and device in batches. The host works on one batch while the next or the last one travels.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

#include "backend/runner.h"

namespace scanbench {

struct Transfer {
  Arrays& arrays;
  Side side;
  std::size_t element_bytes;
  std::uint64_t count;                // The elements to move, from the start of the array.
  std::function<void(double)> reach;  // Called after each batch, with the share that has been moved.
};

// Gets the batches one at a time and in order, but on any thread. `first` is the batch's index in the array.
using HostWork = std::function<void(std::uint64_t first, std::span<std::byte> elements)>;

void upload_array(const Transfer& transfer, const HostWork& produce);
void download_array(const Transfer& transfer, const HostWork& consume);

}  // namespace scanbench
