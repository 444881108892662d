#include "problem/problem.h"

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

const std::string& name_of(Type type) { return type == Type::Custom ? name_of(Op::Custom) : name_of<Type>(type); }

const std::string& name_of(Op op) {
  static const std::string custom(kCustomOp.name);
  return op == Op::Custom ? custom : name_of<Op>(op);
}

const Names& names_of(Mode /*tag*/) {
  static const Names names{"inclusive", "exclusive", "reduce", "select"};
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
    case Domain::Floats:
      return "floats";
    case Domain::Maps:
      return "--type " + name_of(Type::U32x2) + " or " + name_of(Type::F32x2);
  }
  throw std::logic_error("an unknown domain");
}

const Names& names_of(Direction /*tag*/) {
  static const Names names{"forward", "reverse"};
  return names;
}

const Names& names_of(Placement /*tag*/) {
  static const Names names{"separate", "in-place"};
  return names;
}

const Names& names_of(Scope /*tag*/) {
  static const Names names{"device", "workgroup"};
  return names;
}

std::string Problem::type_name() const { return name_of(type) + (is_custom() ? std::to_string(custom.bytes) : ""); }

std::uint64_t Problem::outputs() const { return mode == Mode::Reduce ? segments.rows_in(n) : n; }

double Problem::bytes_moved() const {
  const double written = static_cast<double>(outputs()) * (mode == Mode::Select ? keep : 1);
  return (static_cast<double>(n * (input_bytes() + segments.head_bytes())) + written * output_bytes()) * scans();
}

Problem as_answered(Problem problem, std::uint64_t tile) {
  if (problem.scope == Scope::Workgroup) problem.segments = rows_of(tile);
  return problem;
}

std::string conflict_in(const Problem& problem) {
  const bool in_place = problem.placement == Placement::InPlace;
  const bool is_plain = !problem.segments.any() && problem.direction == Direction::Forward && !in_place &&
                        problem.init.empty() && problem.mode != Mode::Select && !problem.element().is_narrow();
  if (problem.scope == Scope::Workgroup && !is_plain) {
    return "the workgroup scope has no segments, reverse, in place, --init, select, f16 or bf16";
  }
  if (problem.mode == Mode::Reduce && problem.segments.head_bytes() > 0)
    return "reduce takes rows, but not flags or keys";
  if (problem.mode == Mode::Reduce && in_place) return "reduce has no form in place";
  if (problem.mode != Mode::Select) return {};
  if (problem.op != Op::Add) return "select takes no --op";
  if (problem.segments.any()) return "select takes a flat array, with no segments";
  if (!problem.init.empty()) return "select takes no --init";
  return in_place ? "select has no form in place: a tile would overwrite what a late one has yet to read" : "";
}

}  // namespace scanbench
