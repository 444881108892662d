#include "scan/problem.h"

#include <stdexcept>

namespace scanbench {
namespace {

template <typename Table>
Names names_in(const Table& table) {
  Names names;
  for (const auto& row : table) names.emplace_back(row.name);
  return names;
}

}  // namespace

const Names& names_of(Type /*tag*/) {
  static const Names names = names_in(kTypes);
  return names;
}

const Names& names_of(Op /*tag*/) {
  static const Names names = names_in(kOps);
  return names;
}

const Names& names_of(Mode /*tag*/) {
  static const Names names{"inclusive", "exclusive", "reduce"};
  return names;
}

const Names& names_of(Cache /*tag*/) {
  static const Names names{"cold", "warm"};
  return names;
}

Type type_named(std::string_view name) {
  for (const TypeInfo& row : kTypes) {
    if (!row.alias.empty() && row.alias == folded(name)) return row.type;
  }
  return static_cast<Type>(choose_name(name, names_of(Type{}), "type"));
}

std::string op_needs(Op op) {
  switch (info(op).domain) {
    case Domain::Numbers:
      return "numbers";
    case Domain::Integers:
      return "integers";
    case Domain::Maps:
      return "--type " + name_of(Type::U32x2);
  }
  throw std::logic_error("an unknown domain");
}

}  // namespace scanbench
