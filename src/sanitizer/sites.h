// The places in a shader that the sanitizer watches.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace scanbench::sanitizer {

// What a site reaches.
struct Memory {
  enum class Kind { Shared, Binding, Address };

  Kind kind = Kind::Address;
  std::uint32_t variable = 0;  // Its id.
  std::string name;
  bool is_zeroed = false;  // A shared variable with an initializer.
  std::uint32_t set = 0;
  std::uint32_t binding = 0;
};

// An array or a vector that a site indexes.
struct Dimension {
  std::uint32_t start = 0;   // In bytes, of its first item, where all indices are 0.
  std::uint32_t stride = 0;  // In bytes.
  std::uint32_t length = 0;  // In shared memory.
};

// An instruction, or some neighbouring words of one. A trace with values has room for four.
struct Site {
  // An update is an atomic operation that both reads and writes.
  enum class Kind { Read, Write, Update, Barrier, SubgroupBarrier };

  Kind kind = Kind::Barrier;
  std::string line;  // "scan.comp:12", or empty.
  bool is_atomic = false;
  Memory memory;
  std::vector<Dimension> dimensions;  // Outermost first.
  std::uint32_t offset = 0;           // Of its first word, from the address in its events.
  std::uint32_t words = 0;
  std::uint32_t word_bytes = 4;  // A narrower component counts as a word of its own.
};

struct Sites {
  std::vector<Site> all;
  std::uint64_t invocations = 0;  // Of a workgroup.

  bool has_values = false;

  // It shows signs of knowing about subgroups, so its author may have meant their lanes to run in step.
  bool may_count_on_lockstep = false;
};

}  // namespace scanbench::sanitizer
