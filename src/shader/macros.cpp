#include "shader/macros.h"

#include <algorithm>

#include "kernel/adapter.h"
#include "problem/failure.h"

namespace scanbench {
namespace {

bool has_wide_components(const TypeInfo& type) { return type.bytes / type.lanes == 8; }

// What kernels/include/detail/adapter.glsl must know of the input and the output.
Macros adapter_macros(const Problem& problem) {
  const ElementFormat input = problem.element().input;
  const std::uint32_t component_bytes = input.bytes / input.components;
  const std::uint32_t sign = !problem.element().is_float ? 0 : component_bytes == 2 ? 1U << 15 : 1U << 31;
  return {
      {"SCANBENCH_ADAPTED", 1},
      {"VECTOR_ITEMS", std::max(16 / problem.output_bytes(), 1U)},  // A vector is 16 bytes of the output.
      {"SCANBENCH_HAS_ROWS", problem.segments.row_length() > 0},
      {"SCANBENCH_HAS_COLUMNS", problem.segments.has_columns()},
      {"SCANBENCH_HAS_OFFSETS", problem.segments.has_offsets()},
      {"SCANBENCH_CONVERTS", problem.element().converts()},
      {"SCANBENCH_INPUT_HAS_SIGN", !problem.is_custom() && info(problem.type).is_signed},
      {"SCANBENCH_KEY_BYTES", problem.segments.head_bytes()},
      {"SCANBENCH_ROW_TOTALS", has_row_totals(problem)},
      {"SCANBENCH_REVERSE", problem.direction == Direction::Reverse},
      {"SCANBENCH_SELECTS", problem.mode == Mode::Select},
      {"SCANBENCH_EVEN_SIGN", component_bytes == 8 ? 0 : sign},  // The sign bit in each word of a stored float.
      {"SCANBENCH_ODD_SIGN", sign},
  };
}

}  // namespace

// A new macro takes the prefix SCANBENCH_, or it could clash with a name in a user's kernel.
Macros problem_macros(const Problem& problem, bool is_upper, const Limits& limits) {
  const Problem scanned = as_scanned(problem);
  const bool widens = problem.mode != Mode::Select || problem.element().converts();
  Macros macros = needs_adapter(problem) && !is_upper ? adapter_macros(problem) : Macros();
  macros.insert({
      {"SCANBENCH_ADAPTED", 0},
      {"SCANBENCH_HAS_ROWS", 0},
      {"SCANBENCH_HAS_COLUMNS", 0},
      {"SCANBENCH_HAS_OFFSETS", 0},
      {"SCANBENCH_KEY_BYTES", 0},
      {"SCANBENCH_CONVERTS", 0},
      {"SCANBENCH_REVERSE", 0},
      {"VECTOR_ITEMS", std::max(16 / scanned_bytes(problem), 1U)},
      {"ELEMENT_BYTES", scanned_bytes(problem)},
      {"OP_OWN", scanned.is_custom()},
      {"IS_FLOAT", scanned.element().is_float},
      {"SCANBENCH_VALUE_BYTES", scanned.accumulator_bytes()},
      {"SCANBENCH_VALUES_COMMUTE", info(scanned.op).commutes},
      {"SCANBENCH_STORED_BYTES", problem.input_bytes()},
      {"SCANBENCH_IS_NARROW", scanned.element().is_narrow()},
      {"SCANBENCH_OUTPUT_BYTES", problem.output_bytes()},
      {"SCANBENCH_WIDENS_F16", widens && problem.type == Type::F16},
      {"SCANBENCH_WIDENS_BF16", widens && problem.type == Type::BF16},
      {"SCANBENCH_CONVERTS_F16", limits.converts_f16 && problem.mode != Mode::Select},  // Select keeps a NaN's bits.
      {"SCANBENCH_SEGMENTED", has_pairs(problem)},
      {"SCANBENCH_IN_PLACE", problem.placement == Placement::InPlace},
      {"SCANBENCH_HAS_INIT", !problem.init.empty()},
  });
  define_one_of(macros, "TYPE_", scanned.type);
  for (const TypeInfo& type : kTypes) {
    if (is_input_only(type.type)) macros.erase("TYPE_" + macro_name(type.name));  // No Element has such a type.
  }
  define_one_of(macros, "OP_", scanned.op);
  define_one_of(macros, "MODE_", scanned.mode);
  return macros;
}

void require_type(Type type, const Limits& limits) {
  if (type == Type::Custom || !has_wide_components(info(type))) return;
  if (!is_float(type) && limits.int64 == 0) {
    throw Failure(Status::Unsupported, "{} needs 64-bit integers (shaderInt64), which the device lacks", name_of(type));
  }
  if (is_float(type) && limits.float64 == 0) {
    throw Failure(Status::Unsupported, "{} needs doubles (shaderFloat64), which the device lacks", name_of(type));
  }
}

}  // namespace scanbench
