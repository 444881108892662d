#include "sanitizer/places.h"

#include <fmt/format.h>

#include <algorithm>

#include "device/guards.h"

namespace scanbench::sanitizer {
namespace {

constexpr std::uint64_t kAddressMask = (std::uint64_t{1} << 48) - 1;  // An event has room for no more.

std::int64_t word_offset(const Site& site, Access access) { return site.offset + access.word * site.word_bytes; }

// From the start of its variable or its binding.
std::int64_t own_offset(const Trace& trace, Access access) {
  return static_cast<std::int32_t>(trace.events[access.event].low) + word_offset(trace.site(access.event), access);
}

const Bound* bound_of(const Trace& trace, std::size_t event) {
  const Memory& memory = trace.site(event).memory;
  const auto found = trace.bindings.find({memory.set, memory.binding, trace.events[event].high});
  return found != trace.bindings.end() ? &found->second : nullptr;
}

// A word that only begins inside counts as inside, since an array of halves is read as words.
std::int64_t distance_outside(std::int64_t offset, std::uint64_t bytes) {
  return std::max<std::int64_t>({0, -offset, offset + 1 - static_cast<std::int64_t>(bytes)});
}

// In the nearest buffer.
Location at_address(const Trace& trace, Access access) {
  const Event& event = trace.events[access.event];
  const std::int64_t address =
      (std::int64_t{event.high} << 32 | event.low) + word_offset(trace.site(access.event), access);
  Location nearest;
  std::int64_t least = INT64_MAX;
  for (std::size_t i = 0; i < trace.buffers.size() && least > 0; ++i) {
    const std::int64_t offset = address - static_cast<std::int64_t>(trace.buffers[i].address & kAddressMask);
    const std::int64_t distance = distance_outside(offset, trace.buffers[i].bytes);
    if (distance < least) nearest = {i, offset, distance > 0};
    least = std::min(least, distance);
  }
  return nearest;
}

std::string shared_name(const Memory& memory) {
  return memory.name.empty() ? fmt::format("the variable %{}", memory.variable) : memory.name;
}

// Those of the outer arrays. A struct ends them.
std::string subscripts(const Site& site, std::int64_t offset) {
  std::string text;
  for (const Dimension& dimension : site.dimensions) {
    if (dimension.start != site.dimensions[0].start) break;
    if (text.empty()) offset -= dimension.start;
    const std::int64_t stride = dimension.stride;
    const std::int64_t index = (offset < 0 ? offset - stride + 1 : offset) / stride;
    text += fmt::format("[{}]", index);
    offset -= index * stride;
  }
  return text;
}

}  // namespace

std::optional<Location> locate(const Trace& trace, Access access) {
  const Memory& memory = trace.site(access.event).memory;
  if (memory.kind == Memory::Kind::Address) return at_address(trace, access);
  const std::int64_t offset = own_offset(trace, access);
  if (memory.kind == Memory::Kind::Shared)
    return Location{trace.buffers.size() + memory.variable, offset, trace.events[access.event].high != 0};
  const Bound* bound = bound_of(trace, access.event);
  if (bound == nullptr) return std::nullopt;
  return Location{bound->buffer, static_cast<std::int64_t>(bound->offset) + offset,
                  distance_outside(offset, bound->bytes) > 0};
}

std::string place_name(const Trace& trace, Access access) {
  const Site& site = trace.site(access.event);
  if (site.memory.kind == Memory::Kind::Address) {
    const Location location = at_address(trace, access);
    return fmt::format("byte {} of {}", location.offset, trace.buffers[location.memory].name);
  }
  const bool is_shared = site.memory.kind == Memory::Kind::Shared;
  return (is_shared ? shared_name(site.memory) : bound_of(trace, access.event)->name) +
         subscripts(site, own_offset(trace, access));
}

std::string outside_name(const Trace& trace, Access access) {
  const Site& site = trace.site(access.event);
  const Event& event = trace.events[access.event];
  if (site.memory.kind == Memory::Kind::Shared) {
    return fmt::format("index {} of {}{}, which has {} items", static_cast<std::int32_t>(event.low),
                       event.high > 1 ? "an array in " : "", shared_name(site.memory),
                       site.dimensions.at(event.high - 1).length);
  }
  if (site.memory.kind == Memory::Kind::Binding) {
    return fmt::format("{}, which is {} of its binding of {} bytes", place_name(trace, access),
                       own_offset(trace, access) < 0 ? "before the start" : "past the end",
                       bound_of(trace, access.event)->bytes);
  }
  const Location location = at_address(trace, access);
  const Extent& buffer = trace.buffers[location.memory];
  if (distance_outside(location.offset, buffer.bytes) > static_cast<std::int64_t>(kGuardBytes))
    return "an address that is far from every buffer";
  return fmt::format("{} of {}, which has {} bytes, at byte {}",
                     location.offset < 0 ? "before the start" : "past the end", buffer.name, buffer.bytes,
                     location.offset);
}

std::string actor_name(const Trace& trace, std::size_t event) {
  const std::string& line = trace.site(event).line;
  return fmt::format("invocation {}{}", trace.events[event].invocation(), line.empty() ? "" : " (" + line + ")");
}

std::string workgroup_name(const Trace& trace, std::size_t event) {
  return fmt::format("in workgroup {} of {}", trace.header.workgroups.at(trace.events[event].traced_workgroup()),
                     trace.shader);
}

}  // namespace scanbench::sanitizer
