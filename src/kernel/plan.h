// A plan: the buffers, clears and dispatches of one scan, as a plain value. Making one needs no device.
//
// A long array is a few pieces, each in its own allocation and scanned as a whole, joined by a carry. A pass with
// more tiles than the device's grid is several dispatches.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "kernel/limits.h"
#include "kernel/manifest.h"
#include "scan/problem.h"

namespace scanbench {

// What the planner needs to know of a compiled kernel.
struct Shape {
  Schedule schedule = Schedule::SinglePass;
  std::uint64_t tile = 1;
  std::uint64_t state_bytes = 0;
  std::uint64_t state_bytes_per_tile = 0;
  bool keeps_state = false;
  bool separate_partials = false;
};

// Input, Output and State have a buffer for each piece. Work buffers hold nothing from one scan to the next.
enum class Buffers { None, Input, Output, State, Work };

// Offsets into Input and Output count from the end of the guard.
struct Region {
  Buffers buffers = Buffers::None;
  std::size_t index = 0;
  std::uint64_t offset = 0;
  std::uint64_t bytes = 0;
};

// The regions and counts are the push constants of the kernel contract.
struct Dispatch {
  Slot slot = Slot::Top;
  std::uint32_t level = 0;
  bool barrier_before = false;
  Region source, target, partial, totals, state, carry_in, carry_out;
  std::uint32_t count = 0;
  std::uint32_t tiles = 0;
  std::uint32_t first_tile = 0;
  std::uint32_t workgroups = 0;
};

struct Plan {
  std::vector<std::uint64_t> state_bytes;
  std::vector<std::uint64_t> work_bytes;
  std::vector<Region> clears;  // Before the dispatches, in every scan.
  std::vector<Dispatch> dispatches;

  [[nodiscard]] std::uint64_t scratch_bytes() const;
};

// The word in which a kernel reports a stall.
constexpr Region kStatusWord{Buffers::State, 0, 0, 4};

// The element count of each piece. It does not depend on the kernel, so that kernels can share arrays.
std::vector<std::uint64_t> piece_counts(const Problem& problem, const Limits& limits);

// The bytes of the input and the output, with their guards.
std::uint64_t array_bytes(const Problem& problem, const Limits& limits);

// Throws an `unsupported` Failure, naming the bytes needed and available, if `needed` does not fit the device.
void require_memory(std::uint64_t needed, const Limits& limits);

Plan make_plan(const Problem& problem, const Shape& shape, const Limits& limits);

// "up 0", "top", "down 0"
std::string pass_name(const Dispatch& dispatch);

}  // namespace scanbench
