// Finds the accesses of a trace that could have gone another way on another device. A right shader may have many, if
// it discards what they give.
#pragma once

#include <optional>
#include <vector>

#include "sanitizer/order.h"
#include "sanitizer/places.h"

namespace scanbench::sanitizer {

struct Suspect {
  enum class Kind {
    StrayWrite,  // Outside its array. It is a fault whatever comes of it.
    Race,        // A read, and a write that may come before or after it.
    Rivalry,     // A read of a word that two writes have left in either order.
    LastWord,    // A write to a buffer that another may come before or after, and that nothing overwrites.
    Unwritten,   // A read of shared memory that nothing has written.
    StrayRead,
  };

  Kind kind;
  Access access;
  Access write;                        // The one that may have given the other value.
  std::size_t rival = 0;               // The event of a second write.
  std::optional<std::uint32_t> other;  // What the word may be instead. Nothing if it may be anything.
};

// In the order of the trace. A race in which every outcome gives the same value is left out.
std::vector<Suspect> find_suspects(const Trace& trace, const Order& order, bool in_lockstep);

}  // namespace scanbench::sanitizer
