// What an instrumented shader wrote down in one dispatch, and what the host may change in the next run of it.
// resources/shaders/trace.comp is the shader's side.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "sanitizer/sites.h"

namespace scanbench::sanitizer {

using Quad = std::array<std::uint32_t, 4>;

struct Event {
  std::uint32_t actor;
  std::uint16_t site;
  std::uint16_t high;  // The two parts of the address; see Target.
  std::uint32_t low;
  std::uint32_t key;  // Of a read. With the actor, it names the same read in another run.
  Quad value;

  [[nodiscard]] std::uint32_t traced_workgroup() const { return actor >> 24; }
  [[nodiscard]] std::uint32_t subgroup() const { return actor >> 12 & 0xFFF; }
  [[nodiscard]] std::uint32_t invocation() const { return actor & 0xFFF; }
};

// The start of the trace buffer. A table of Slots follows it, and the Events begin at kFirstEventByte.
struct Header {
  std::uint32_t events = 0;
  std::uint32_t most_events = 0;
  std::uint32_t first_event = 0;
  std::uint32_t slot_shift = 0;
  Quad workgroups{};
};

constexpr std::uint64_t kMostSlots = 1 << 16;
constexpr std::uint64_t kMostEvents = 1 << 19;
constexpr std::uint64_t kFirstEventByte = sizeof(Header) + 32 * kMostSlots;
constexpr std::uint64_t kTraceBytes = kFirstEventByte + sizeof(Event) * kMostEvents;

// One of the plan's buffers.
struct Extent {
  std::string name;
  std::uint64_t address = 0;  // 0 on a device that has none.
  std::uint64_t bytes = 0;
};

// The part of one that a descriptor stands for.
struct Bound {
  std::string name;
  std::size_t buffer = 0;
  std::uint64_t offset = 0;
  std::uint64_t bytes = 0;
};

struct Trace {
  std::string shader;
  const Sites* sites = nullptr;  // Null for a step that is no dispatch.
  bool is_robust = false;
  std::vector<Extent> buffers;
  std::map<std::array<std::uint32_t, 3>, Bound> bindings;  // By set, binding and item.
  Header header;
  std::vector<Event> events;  // In the order in which they happened. None, if they did not all fit.

  [[nodiscard]] const Site& site(std::size_t event) const { return sites->all.at(events[event].site); }
};

// Another value for one word of a read.
struct Substitute {
  std::uint32_t actor;
  std::uint32_t key;
  std::uint32_t word;
  std::uint32_t value;
};

// Another value for a word of a buffer, once the dispatch has ended.
struct Patch {
  std::size_t buffer;
  std::uint64_t offset;
  std::uint32_t bytes;
  std::uint32_t value;
};

struct Changes {
  std::vector<Substitute> substitutes;
  std::vector<Patch> patches;
};

// What the trace buffer must begin with before the dispatch. Of substitutes that want one slot, the first gets it.
std::vector<std::uint32_t> trace_prologue(const std::vector<Substitute>& substitutes);

// What a sanitized Runner is told before a scan, and what it leaves. Both go by the step.
struct Tracer {
  std::map<std::size_t, Changes> changes;
  std::vector<Trace> traces;
};

}  // namespace scanbench::sanitizer
