// What is to be scanned, and the names that users give it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "notation/names.h"
#include "scan/operators.h"
#include "scan/types.h"

namespace scanbench {

enum class Mode { Inclusive, Exclusive, Reduce };
enum class Cache { Cold, Warm };

// The names of an enumeration's values, in its order.
const Names& names_of(Type);
const Names& names_of(Op);
const Names& names_of(Mode);
const Names& names_of(Cache);

template <typename Enum>
const std::string& name_of(Enum value) {
  return names_of(value).at(static_cast<std::size_t>(value));
}

// Takes aliases too. Throws a usage error with a suggestion.
Type type_named(std::string_view name);

// What completes "the operator needs ...": "integers", or "--type u32x2".
std::string op_needs(Op op);

struct Problem {
  Type type = Type::U32;
  Op op = Op::Add;
  Mode mode = Mode::Inclusive;
  std::uint64_t n = 0;

  [[nodiscard]] std::uint64_t outputs() const { return mode == Mode::Reduce ? 1 : n; }

  // Whether the result depends on the order in which the operator is applied.
  [[nodiscard]] bool rounds() const { return is_float(type) && info(op).behaviour != Behaviour::Selects; }
};

}  // namespace scanbench
