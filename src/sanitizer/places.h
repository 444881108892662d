// Where the accesses of a trace went, and how messages name them.
#pragma once

#include <optional>
#include <string>

#include "sanitizer/trace.h"

namespace scanbench::sanitizer {

// One word of an event.
struct Access {
  std::size_t event = 0;
  std::uint32_t word = 0;
  auto operator<=>(const Access&) const = default;
};

struct Location {
  std::size_t memory = 0;   // A buffer's index. Shared variables follow the buffers.
  std::int64_t offset = 0;  // In bytes.
  bool is_outside = false;  // Of its shared array, its binding or its buffer.
};

// Nothing for an item that an array of blocks does not have.
std::optional<Location> locate(const Trace& trace, Access access);

// "partial[7]"
std::string place_name(const Trace& trace, Access access);

// "sums[-1], which is before the start of its binding"
std::string outside_name(const Trace& trace, Access access);

// "invocation 3 (scan.comp:12)"
std::string actor_name(const Trace& trace, std::size_t event);

// "in workgroup 0 of scan.comp"
std::string workgroup_name(const Trace& trace, std::size_t event);

}  // namespace scanbench::sanitizer
