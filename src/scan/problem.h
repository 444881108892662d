// What is to be scanned, and the names that users give it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "notation/names.h"
#include "scan/operators.h"
#include "scan/types.h"

namespace scanbench {

enum class Mode { Inclusive, Exclusive, Reduce, Select };
enum class Cache { Cold, Warm };
enum class Direction { Forward, Reverse };
enum class Placement { Separate, InPlace };

// The whole array; or each tile on its own, many times over, without touching device memory in between.
enum class Scope { Device, Workgroup };

// How an array is cut into segments, each of which is scanned on its own. They are the same in either direction.
enum class Segmenting {
  None,
  Rows,   // Of equal length. The last may be short.
  Flags,  // A byte for each element, which is not 0 where a segment begins.
  Keys,   // A u32 for each element. A segment is a run of equal keys.
};

// The names of an enumeration's values, in its order.
const Names& names_of(Type);
const Names& names_of(Op);
const Names& names_of(Mode);
const Names& names_of(Cache);
const Names& names_of(Direction);
const Names& names_of(Placement);
const Names& names_of(Segmenting);
const Names& names_of(Scope);

template <typename Enum>
const std::string& name_of(Enum value) {
  return names_of(value).at(static_cast<std::size_t>(value));
}

const std::string& name_of(Op op);  // "own" for any folder's.

// Takes aliases too. Throws a usage error with a suggestion.
Type type_named(std::string_view name);

// Whether release 0.1.0 had it, so that its kernel folders and command lines reckon with it.
constexpr bool is_released(Type type) { return type <= Type::U32x16; }
constexpr bool is_released(Op op) { return op <= Op::Affine; }

// What completes "the operator needs ...": "integers", or "--type u32x2".
std::string op_needs(Op op);

struct Segments {
  Segmenting by = Segmenting::None;
  std::uint64_t length = 0;  // Of a row; or the mean of generated flags or keys; or 0 for those of the user's file.
  bool operator==(const Segments&) const = default;
};

struct OwnLane {
  std::string place;  // In its struct, as in "m[3]".
  Type type;
  bool operator==(const OwnLane&) const = default;
};

// What an operator folder holds. A result file has only the first two.
struct OwnOperator {
  std::uint32_t bytes = 0;  // Its lanes, and zeros up to 4, 8 or a multiple of 16.
  std::string name, folder, hash;
  std::vector<OwnLane> lanes;
  std::string fields;  // As kernels/harness/operator.lua reads them.
  std::string lua;
  std::string identity;  // As bytes.
  double tolerance = 0;
  bool operator==(const OwnOperator&) const = default;
};

struct Problem {
  Type type = Type::U32;
  Op op = Op::Add;
  Mode mode = Mode::Inclusive;
  std::uint64_t n = 0;
  Segments segments;
  Direction direction = Direction::Forward;
  Placement placement = Placement::Separate;
  std::string init;  // What precedes each segment: a number, or one for each lane, as in "1:0". Empty for the identity.
  double keep = 0.5;  // For select: the share of generated elements that are not zero.
  OwnOperator own;    // With Op::Own. It stands for the type too, which is then U32.

  Scope scope = Scope::Device;
  std::uint32_t repeats = 128;  // Of each tile's scan, in the workgroup scope.

  bool operator==(const Problem&) const = default;

  // How often each element is scanned.
  [[nodiscard]] std::uint32_t scans() const { return scope == Scope::Workgroup ? repeats : 1; }

  [[nodiscard]] std::string type_name() const;
  [[nodiscard]] std::string op_name() const { return op == Op::Own ? own.name : name_of(op); }

  // As it is stored.
  [[nodiscard]] std::uint32_t element_bytes() const { return op == Op::Own ? own.bytes : info(type).bytes; }

  // In registers, partial results and carries.
  [[nodiscard]] std::uint32_t accumulated_bytes() const {
    return is_narrow(type) ? info(type).accumulated_bytes : element_bytes();
  }

  // Of the flag or the key beside each element.
  [[nodiscard]] std::uint32_t head_bytes() const;

  // For select, the most that there can be.
  [[nodiscard]] std::uint64_t outputs() const;

  // Each input and each output once for each scan. For select, as if the share `keep` were exact.
  [[nodiscard]] double bytes_moved() const;

  // Whether the result depends on the order in which the operator is applied.
  [[nodiscard]] bool rounds() const { return is_float(type) && mode != Mode::Select && info(op).rounds; }
};

// The problem whose answer a kernel with this tile must give. In the workgroup scope, its tiles are rows.
Problem as_answered(Problem problem, std::uint64_t tile);

// Why its axes do not go together, or nothing. The type and the operator are for goes_with.
std::string conflict_in(const Problem& problem);

}  // namespace scanbench
