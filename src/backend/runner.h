// A scan that is ready to run, and the memory that it runs on. Shaders and baselines alike are checked and timed
// through these interfaces.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "device/guards.h"
#include "problem/problem.h"
#include "results/case_result.h"

namespace scanbench {

namespace sanitizer {
struct Tracer;
}

constexpr std::uint32_t kMostWarmUps = 3;

// One allocation. The `bytes` of a transfer lie in the staging memory of its Arrays.
class Block {
 public:
  virtual ~Block() = default;
  virtual void upload(std::uint64_t offset, std::span<std::byte> bytes) = 0;
  virtual void download(std::uint64_t offset, std::span<std::byte> bytes) = 0;
  virtual void fill(std::uint32_t word) = 0;

  // The whole allocation, if it lies in the host's memory, where a transfer needs no staging. Otherwise empty.
  virtual std::span<std::byte> on_host(bool /*will_write*/) { return {}; }

  // A hash of the whole allocation, made where it lives.
  virtual std::uint64_t digest() = 0;
};

struct Piece {
  std::uint64_t first;  // In elements of the whole array.
  std::uint64_t count;
  std::unique_ptr<Block> input;
  std::unique_ptr<Block> output;  // In place, the runner copies the input here before each scan, outside the time.
  std::unique_ptr<Block> heads;   // Its elements' flags or keys. The first piece has all the offsets.
};

// &Piece::input, &Piece::output or &Piece::heads.
using Side = std::unique_ptr<Block> Piece::*;

struct Arrays {
  std::vector<Piece> pieces;
  std::span<std::byte> staging;  // At least kGuardBytes, and a multiple of it.
  std::unique_ptr<Block> count;  // For select: a u32, between guards.
};

struct Timing {
  std::optional<double> sample_ns;  // Nothing if the timestamps made no sense.
  double host_ns = 0;               // From submit to fence. With no warm-up scan, that leaves the eviction out.
};

class Runner {
 public:
  virtual ~Runner() = default;
  virtual Arrays& arrays() = 0;

  // Times one scan, after `warm_ups` others in the same submission. Checks and samples both come through here.
  // Outside the time, each scan's output and scratch are poisoned first, unless a check has just poisoned them.
  virtual Timing run(std::uint32_t warm_ups, Cache cache) = 0;

  // Poisons whatever a scan must compute afresh, so that it cannot pass on what another left there.
  virtual void poison_scratch(std::uint32_t /*word*/) {}

  // Throws a Failure if anything but the output showed a fault since the last call.
  virtual void check_health() {}

  // Null unless its program is sanitized.
  virtual sanitizer::Tracer* tracer() { return nullptr; }

  // After how many iterations its driver silently ends a loop; 0 if it lets loops finish.
  virtual std::uint32_t loop_cap() { return 0; }

  // What its timer gives for an interval with no work in it. Nothing if it has no timer on the device.
  virtual std::optional<double> time_nothing(Cache /*cache*/) { return std::nullopt; }

  virtual std::vector<PassTime> time_passes(Cache /*cache*/) { return {}; }

  struct Facts {
    std::uint64_t tile = 1;
    std::uint64_t scratch_bytes = 0;
    std::uint32_t registers = 0;           // 0 if the driver does not say.
    bool copies = false;                   // Its right output is its input.
    std::uint64_t tiles_per_dispatch = 0;  // Where the tool cuts a pass into several dispatches; else 0.
    bool keeps_nan = true;                 // False on a device that is free to assume that there is none.
    std::string timer;                     // Whose timestamps it reads, such as "Vulkan". Empty for the host's clock.
    std::vector<Warning> warnings;         // What a reader of its times must know.
    std::vector<Warning> notes;            // What its checks leave out.
    Versions libraries;
  };
  Facts facts;
};

}  // namespace scanbench
