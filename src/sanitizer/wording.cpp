#include "sanitizer/wording.h"

#include <fmt/format.h>

namespace scanbench::sanitizer {

std::string describe(const Trace& trace, const Suspect& suspect) {
  const Access access = suspect.access;
  const std::string start = workgroup_name(trace, access.event) + ", " + actor_name(trace, access.event);
  switch (suspect.kind) {
    case Suspect::Kind::StrayWrite:
      return fmt::format("{} writes {}", start, outside_name(trace, access));
    case Suspect::Kind::StrayRead:
      return fmt::format("{} reads {}", start, outside_name(trace, access));
    case Suspect::Kind::Unwritten:
      return fmt::format("{} reads {}, which nothing has written", start, place_name(trace, access));
    case Suspect::Kind::Race:
      return fmt::format("{} reads {} and {} writes it, with no barrier between them", start, place_name(trace, access),
                         actor_name(trace, suspect.write.event));
    case Suspect::Kind::Rivalry:
      return fmt::format("{} reads {}, which {} and {} wrote with no barrier between them", start,
                         place_name(trace, access), actor_name(trace, suspect.write.event),
                         actor_name(trace, suspect.rival));
    case Suspect::Kind::LastWord:
      if (trace.events[access.event].traced_workgroup() != trace.events[suspect.rival].traced_workgroup()) {
        return fmt::format("{} writes {}, and {}, {} writes another value there", start, place_name(trace, access),
                           workgroup_name(trace, suspect.rival), actor_name(trace, suspect.rival));
      }
      return fmt::format("{} and {} write different values to {}, with no barrier between them", start,
                         actor_name(trace, suspect.rival), place_name(trace, access));
  }
  return {};
}

std::string describe(const Trace& trace, const Divergence& divergence) {
  return fmt::format("{}, {} waits at a barrier, and {}", workgroup_name(trace, divergence.barrier),
                     actor_name(trace, divergence.barrier),
                     divergence.other ? actor_name(trace, *divergence.other) + " at another"
                                      : "other invocations have ended without it");
}

std::string describe_fault(const Trace& trace, const Suspect& suspect) {
  const std::string what = describe(trace, suspect);
  const Memory::Kind memory = trace.site(suspect.access.event).memory.kind;
  const char* hint =
      memory == Memory::Kind::Binding
          ? "\nIf the shader counts on the device to check its bounds, its plan must call robust_access()."
          : "";
  switch (suspect.kind) {
    case Suspect::Kind::StrayWrite:
      return fmt::format("a stray write: {}{}", what, hint);
    case Suspect::Kind::StrayRead:
      return fmt::format("a stray read: {}, and the output depends on what it finds{}", what, hint);
    case Suspect::Kind::Unwritten:
      return fmt::format("shared memory is read before it is written: {}, and the output depends on what it finds",
                         what);
    default:
      return fmt::format("a race in {}: {}, and the output depends on which comes first",
                         memory == Memory::Kind::Shared ? "shared memory" : "a buffer", what);
  }
}

}  // namespace scanbench::sanitizer
