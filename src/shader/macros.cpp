#include "shader/macros.h"

#include "kernel/adapter.h"
#include "problem/failure.h"

namespace scanbench {
namespace {

// The shaders move the struct of an operator folder as words.
const TypeInfo& type_in_shader(const Problem& problem) { return info(problem.is_custom() ? Type::U32 : problem.type); }

bool has_wide_lanes(const TypeInfo& type) { return type.bytes / type.lanes == 8; }

}  // namespace

// A new macro takes the prefix SCANBENCH_, or it could clash with a name in a user's kernel.
Macros problem_macros(const Problem& problem, const Limits& limits) {
  const TypeInfo& type = type_in_shader(problem);
  const bool wide_floats = type.is_float && has_wide_lanes(type);
  Macros macros{
      {"ELEMENT_BYTES", problem.accumulator_bytes()},
      {"OP_OWN", problem.is_custom()},
      {"IS_FLOAT", type.is_float},
      {"CAN_PRESERVE_INFINITY", wide_floats ? limits.preserves_infinity_f64 : limits.preserves_infinity_f32},
      {"SCANBENCH_CONVERTS_F16", limits.converts_f16},
      {"SCANBENCH_LANES", type.lanes},
      {"SCANBENCH_LANE_BYTES", type.accumulated_bytes / type.lanes},
      {"SCANBENCH_IS_NARROW", problem.element().is_narrow()},
      {"SCANBENCH_IS_SIGNED", type.is_signed},
      {"SCANBENCH_COMMUTES", info(problem.op).commutes},
  };
  define_one_of(macros, "TYPE_", problem.type);
  define_one_of(macros, "OP_", problem.op);
  define_one_of(macros, "MODE_", problem.mode);
  return macros;
}

Macros family_macros(const Problem& problem, bool is_upper) {
  const TypeInfo& type = type_in_shader(problem);
  const std::uint32_t lane_bytes = type.bytes / type.lanes;
  const std::uint32_t sign = !type.is_float ? 0 : lane_bytes == 2 ? 1U << 15 : 1U << 31;
  return {
      {"SCANBENCH_LAYERED", needs_adapter(problem) && !is_upper},
      {"SCANBENCH_PAIRS", has_pairs(problem)},
      {"SCANBENCH_FLAGS", problem.segments.by == Segmenting::Flags},
      {"SCANBENCH_KEYS", problem.segments.by == Segmenting::Keys},
      {"SCANBENCH_ROW_TOTALS", has_row_totals(problem)},
      {"SCANBENCH_REVERSE", problem.direction == Direction::Reverse},
      {"SCANBENCH_IN_PLACE", problem.placement == Placement::InPlace},
      {"SCANBENCH_HAS_INIT", !problem.init.empty()},
      {"SCANBENCH_SELECTS", problem.mode == Mode::Select},
      {"SCANBENCH_STORED_BYTES", problem.input_bytes()},
      {"SCANBENCH_PLAIN_BYTES", as_scanned(problem).accumulator_bytes()},
      {"SCANBENCH_PAIR_BYTES", scanned_bytes(problem)},
      {"SCANBENCH_EVEN_SIGN", lane_bytes == 8 ? 0 : sign},  // The sign bit in each word of a stored float.
      {"SCANBENCH_ODD_SIGN", sign},
  };
}

void require_type(Type type, const Limits& limits) {
  if (type == Type::Custom || !has_wide_lanes(info(type))) return;
  if (!is_float(type) && limits.int64 == 0) {
    throw Failure(Status::Unsupported, "{} needs 64-bit integers (shaderInt64), which the device lacks", name_of(type));
  }
  if (is_float(type) && limits.float64 == 0) {
    throw Failure(Status::Unsupported, "{} needs doubles (shaderFloat64), which the device lacks", name_of(type));
  }
}

}  // namespace scanbench
