#include "verify/diagnosis.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "base/numbers.h"
#include "data/heads.h"
#include "kernel/adapter.h"
#include "problem/component.h"

namespace scanbench {
namespace {

// Where the first wrong element lies.
struct Place {
  explicit Place(const Symptoms& seen) {
    const std::uint64_t index = seen.findings.first_bad;
    const std::uint64_t in_piece = seen.piece > 0 ? index % seen.piece : index;
    piece = seen.piece > 0 ? index / seen.piece : 0;
    tile = seen.tile > 0 ? in_piece / seen.tile : 0;
    offset = seen.tile > 0 ? in_piece % seen.tile : in_piece;
  }

  std::uint64_t piece;
  std::uint64_t tile;
  std::uint64_t offset;
};

// For columns, and for rows that the user gave as a shape.
std::string place_in_tensor(const Symptoms& seen) {
  const Problem& problem = seen.problem;
  const Shape shape = problem.shape();
  if (!problem.segments.has_columns() && !(problem.segments.any() && shape == problem.given_shape)) return "";
  return fmt::format(
      ", which is {}{} of {} along axis {}", problem.mode == Mode::Reduce ? "total " : "",
      format_index(seen.findings.first_bad, problem.mode == Mode::Reduce ? shape.without_axis() : shape.sizes),
      format_dimensions(shape.sizes), shape.axis);
}

std::string account(const Symptoms& seen) {
  const Findings& found = seen.findings;
  const Place at(seen);
  std::string place = place_in_tensor(seen);
  if (seen.tile > 0 && seen.outputs == seen.problem.n && !has_row_totals(seen.problem)) {
    place += fmt::format(" (tile {}{})", at.tile, seen.piece > 0 ? fmt::format(" of piece {}", at.piece) : "");
  }
  return fmt::format("{} of {} elements {} wrong; the first is index {}{}: expected {}, actual {}", found.bad_elements,
                     seen.outputs, found.bad_elements == 1 ? "is" : "are", found.first_bad, place, found.expected,
                     found.actual);
}

std::string cause_in_rounding(const Symptoms& seen) {
  const Findings& found = seen.findings;
  if (!seen.problem.rounds() || found.near_misses < found.bad_elements - found.bad_elements / 10) return "";
  if (seen.is_exact) return "The leading digits are right, and this data cannot round: look for lost precision.";
  // A narrow output may be one step off, which is no measure of the error before it was rounded.
  const bool is_measurable = found.worst_over_allowed > 1 && !seen.problem.element().is_narrow();
  return fmt::format(
      "Only the rounding bound is exceeded{}{}. Look for a narrower type, a subtraction, or a long chain of steps.",
      is_measurable ? fmt::format(", by up to {:.3g} times", found.worst_over_allowed) : "",
      seen.exact_data_passed ? "; data that cannot round passed" : "");
}

std::string cause_in_place(const Symptoms& seen) {
  if (seen.is_other_scan && seen.findings.bad_elements > 1) {
    return fmt::format(
        R"(That is the {} scan of this data. If the kernel has no other, say so under "modes" in its manifest.)",
        seen.problem.mode == Mode::Exclusive ? "inclusive" : "exclusive");
  }
  const Place at(seen);
  const bool reduces = seen.outputs < seen.problem.n;
  if (seen.tiles_per_dispatch > 0 && at.tile == seen.tiles_per_dispatch && at.offset == 0) {
    return "It goes wrong where a pass's second dispatch begins: number tiles with workgroup_tile(), not "
           "gl_WorkGroupID.";
  }
  if (seen.is_unwritten) return "That element was never written, or was copied from scratch that was not.";
  if (seen.piece > 0 && !seen.problem.segments.has_columns() && (reduces || (at.piece > 0 && at.tile == 0))) {
    return "A long array is scanned in pieces, and the carry between them seems lost: `top` must start from "
           "carry_in(), and give store_total() a total that includes it.";
  }
  if (seen.tile > 1 && at.tile > 0 && at.offset == 0 && seen.problem.scope == Scope::Device) {
    return "That element begins a tile, so the carry from the tiles before it is missing or wrong.";
  }
  return "";
}

std::string cause(const Symptoms& seen) {
  if (seen.loop_cap > 0) return cause_in_place(seen);  // What follows would accuse a kernel that may be right.
  if (seen.replay == Replay::RightAfresh) {
    return "It passed on other data first, and passes on this data from a fresh start: look for state that is kept "
           "between scans.";
  }
  const std::string rounding = cause_in_rounding(seen);
  if (seen.replay == Replay::Varies && (seen.is_exact || rounding.empty())) {
    return "The same data gave different outputs: look for a race, such as a missing barrier, or for memory that is "
           "read before it is written.";
  }
  return rounding.empty() ? cause_in_place(seen) : rounding;
}

std::string number_at(const std::byte* bytes, const Component& component) {
  Bits bits = 0;
  std::memcpy(&bits, bytes, component.width / 8);
  const double real = component.to_real(bits);
  if (!component.is_float) return real < 0 ? fmt::format("-{}", component.negated(bits)) : std::to_string(bits);
  return component.width == 64 ? fmt::format("{}", real) : fmt::format("{}", static_cast<float>(real));
}

}  // namespace

bool may_have_looped_long(const Symptoms& seen) {
  constexpr std::uint64_t kLong = 16'000;  // A few loops share the cap.
  const bool reduces = seen.outputs < seen.problem.n;
  const std::uint64_t index = reduces || seen.is_unwritten ? seen.problem.n : seen.findings.first_bad;
  if (seen.tile <= 1) return index >= kLong;
  const bool has_long_tile = seen.tile >= 2 * kLong && std::min(seen.tile, seen.problem.n) >= kLong;
  return has_long_tile || index / seen.tile >= kLong;
}

std::string short_input(const Problem& problem, const Data& data) {
  constexpr std::uint64_t kMostNumbers = 16;
  const std::size_t components = problem.element().input.components;
  if (problem.is_custom() || problem.n * components > kMostNumbers) return {};
  std::vector<std::byte> bytes(problem.n * problem.input_bytes());
  data.read(0, bytes);
  const Component component(problem, 0);
  Names elements;
  for (const std::byte* next = bytes.data(); elements.size() < problem.n;) {
    Names numbers;
    for (; numbers.size() < components; next += component.width / 8) numbers.push_back(number_at(next, component));
    elements.push_back(components > 1 ? "(" + joined(numbers) + ")" : numbers[0]);
  }
  if (!problem.segments.has_heads()) return fmt::format("The input is {}.", joined(elements));
  Problem forward = problem;
  forward.direction = Direction::Forward;
  return fmt::format("The input is {}; segments begin at index {}.", joined(elements),
                     fmt::join(segment_starts(forward, data, 0, problem.n), ", "));
}

std::string describe(const Symptoms& symptoms) {
  Names lines{account(symptoms)};
  if (!symptoms.input.empty()) lines.push_back(symptoms.input);
  if (!symptoms.pattern.empty() && symptoms.replay == Replay::Same) {
    lines.push_back(fmt::format("It passed on ordinary data, and fails on {}.", symptoms.pattern));
  }
  if (const std::string line = cause(symptoms); !line.empty()) lines.push_back(line);
  if (symptoms.passes_below > 0) {
    lines.push_back(fmt::format(
        R"(This scan is right while its totals stay below {0}. If that is by design, say so in the manifest: "assumes": {{ "totals_below": "{0}" }})",
        format_size(symptoms.passes_below)));
  }
  if (symptoms.loop_cap > 0) {
    lines.push_back(fmt::format(
        "This driver has a loop cap: it silently ends a shader's loops after {} iterations in all (lavapipe does, "
        "before Mesa 25). If one invocation loops that often, the driver is at fault.",
        symptoms.loop_cap));
  }
  return joined(lines, "\n");
}

}  // namespace scanbench
