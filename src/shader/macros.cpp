#include "shader/macros.h"

#include "scan/failure.h"

namespace scanbench {
namespace {

bool has_wide_lanes(Type type) { return info(type).bytes / info(type).lanes == 8; }

}  // namespace

// A new macro takes the prefix SCANBENCH_, or it could clash with a name in a user's kernel.
Macros problem_macros(const Problem& problem, const Limits& limits) {
  const TypeInfo& type = info(problem.type);
  const bool wide_floats = type.is_float && has_wide_lanes(problem.type);
  Macros macros{
      {"ELEMENT_BYTES", type.accumulated_bytes},
      {"IS_FLOAT", type.is_float},
      {"CAN_PRESERVE_INFINITY", wide_floats ? limits.preserves_infinity_f64 : limits.preserves_infinity_f32},
      {"SCANBENCH_LANES", type.lanes},
      {"SCANBENCH_LANE_BYTES", type.accumulated_bytes / type.lanes},
      {"SCANBENCH_STORED_BYTES", type.bytes},
      {"SCANBENCH_IS_NARROW", is_narrow(problem.type)},
      {"SCANBENCH_IS_SIGNED", type.is_signed},
      {"SCANBENCH_COMMUTES", info(problem.op).commutes},
  };
  define_one_of(macros, "TYPE_", problem.type);
  define_one_of(macros, "OP_", problem.op);
  define_one_of(macros, "MODE_", problem.mode);
  return macros;
}

void require_type(Type type, const Limits& limits) {
  if (is_narrow(type)) throw Failure(Status::Unsupported, "shaders cannot load and store {} yet", name_of(type));
  if (!has_wide_lanes(type)) return;
  if (!is_float(type) && limits.int64 == 0) {
    throw Failure(Status::Unsupported, "{} needs 64-bit integers (shaderInt64), which the device lacks", name_of(type));
  }
  if (is_float(type) && limits.float64 == 0) {
    throw Failure(Status::Unsupported, "{} needs doubles (shaderFloat64), which the device lacks", name_of(type));
  }
}

}  // namespace scanbench
