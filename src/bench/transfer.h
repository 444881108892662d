// Moves arrays between host and device in pieces. The host works on one piece while the next or the last one travels.
#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "scan/contender.h"

namespace scanbench {

struct Transfer {
  Arrays& arrays;
  Side side;
  Type type;
  std::uint64_t count;              // The elements to move, from the start of the array.
  std::function<void()> show_life;  // Called after each piece.
};

// Gets the pieces one at a time and in order, but on any thread. `first` is the piece's index in the array.
using HostWork = std::function<void(std::uint64_t first, std::span<std::byte> elements)>;

void upload_array(const Transfer& transfer, const HostWork& produce);
void download_array(const Transfer& transfer, const HostWork& consume);

}  // namespace scanbench
