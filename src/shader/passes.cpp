#include "shader/passes.h"

#include <algorithm>
#include <spirv/unified1/spirv.hpp>
#include <utility>

#include "kernel/family.h"
#include "notation/hash.h"
#include "scan/failure.h"
#include "shader/arguments.h"
#include "shader/macros.h"

namespace scanbench {
namespace {

constexpr std::uint64_t kMaxTile = std::uint64_t{1} << 24;

// The specialization constants of kernels/include/scanbench.glsl. The last keeps clear of any that a kernel has.
enum ConstantId : std::uint32_t { kTile, kStateBytes, kStateBytesPerTile, kLayer = 4, kMostWorkgroups = 2000 };

bool has_any(const Names& names, const Names& known) {
  return std::ranges::find_first_of(names, known, same_name) != names.end();
}

void require_contract(const std::string& file, const Needs& needs) {
  if (!needs.constants.contains(kTile) || !needs.constants.contains(kStateBytes) ||
      !needs.constants.contains(kStateBytesPerTile)) {
    throw Failure(Status::CompileError, R"({} must define TILE and then include "scanbench.glsl")", file);
  }
  for (const Binding& binding : needs.bindings) {
    if (binding.kind == Binding::Kind::Storage && has_any(binding.names, pass_binding_names())) continue;
    throw Failure(Status::CompileError, "{} declares the descriptor {}; those of contract 1 are the buffers {}", file,
                  binding.label(), joined(pass_binding_names()));
  }
}

// No plan sets a push constant that the contract lacks. It stays out of the pipeline's layout, where --validate shows
// it.
void drop_unknown_constants(Member& push) {
  std::erase_if(push.parts, [](const Member& part) { return !has_any({part.name}, pass_constant_names()); });
  push.bytes = 0;
  for (const Member& part : push.parts) push.bytes = std::max(push.bytes, part.offset + part.bytes);
}

bool stores(const Needs& up) {
  const Names arrays{"target", "partial"};
  return std::ranges::any_of(up.push.parts,
                             [&](const Member& part) { return part.used && has_any({part.name}, arrays); }) ||
         std::ranges::any_of(up.bindings,
                             [&](const Binding& each) { return each.used && has_any(each.names, arrays); });
}

std::string first_line(const Failure& failure) { return split(failure.what(), '\n').at(0); }

const char* way_to_addresses(const Limits& limits) {
  return limits.device_addresses != 0 ? "--bindings addresses" : "a device with bufferDeviceAddress";
}

// What kernels/include/element/own.glsl needs of an operator folder.
SourceOptions operator_options(const OwnOperator& own) {
  if (own.bytes == 0) return {};
  std::string lanes;
  for (std::size_t i = 0; i < own.lanes.size(); ++i) {
    const auto& [place, type] = own.lanes[i];
    lanes += fmt::format("EACH({}, {}, {}) ", i, place,
                         type == Type::F32   ? "floatBitsToUint, uintBitsToFloat"
                         : type == Type::I32 ? "uint, int"
                                             : "uint, uint");
  }
  return {.defines = {{"SCANBENCH_OWN_LANES(EACH)", lanes}}, .include_folders = {own.folder}};
}

// A shader is not broken if it compiles with addresses, for the plain scan, or for a released type and operator.
Spirv compile_pass(const Kernel& kernel, const Problem& problem, Variant variant, PassId pass, const Limits& limits) {
  try {
    SourceOptions options = operator_options(problem.own);
    options.vulkan_minor = limits.vulkan_minor;
    return compile_shader(kernel.folder, kernel.passes.at(pass.slot), contract_macros(problem, variant, pass, limits),
                          options);
  } catch (const Failure& failure) {
    if (failure.status != Status::CompileError) throw;
    if (std::exchange(variant.bindings, Bindings::Addresses) == Bindings::Descriptors) {
      compile_pass(kernel, problem, variant, pass, limits);
      throw Failure(Status::Unsupported, "it works out addresses of its own, so it needs {}: {}",
                    way_to_addresses(limits), first_line(failure));
    }
    if (!needs_layer(problem)) {
      const bool is_operators_fault = first_line(failure).find("operator.glsl") != std::string::npos;
      if ((is_released(problem.type) && is_released(problem.op)) || is_operators_fault) throw;
      const Type released = is_float(problem.type) ? Type::F32 : Type::U32;
      compile_pass(kernel, {.type = released, .mode = problem.mode}, variant, pass, limits);
      throw Failure(Status::Unsupported, "it has no code for {} on {}: {}", problem.op_name(), problem.type_name(),
                    first_line(failure));
    }
    const Problem scanned = as_scanned(problem);
    const Type wide = is_narrow(scanned.type) ? Type::F32 : scanned.type;
    compile_pass(kernel, {.type = wide, .op = scanned.op, .mode = scanned.mode, .own = scanned.own}, variant, pass,
                 limits);
    throw Failure(Status::Unsupported, "it goes round the contract's functions, so it has only the plain scan: {}",
                  first_line(failure));
  }
}

// Nothing else tells a kernel that reorders its operands from one that does not.
void require_order_kept(const Kernel& kernel, const Problem& problem, const Variant& variant, const Limits& limits) {
  for (const PassId pass : passes_for(kernel, like_pairs(problem))) {
    try {
      compile_pass(kernel, like_pairs(problem), variant, pass, limits);
    } catch (const Failure& failure) {
      if (failure.status != Status::Unsupported) compile_pass(kernel, problem, variant, pass, limits);
      throw Failure(Status::Unsupported, "segments need a kernel that takes affine on u32x2: {}", first_line(failure));
    }
  }
}

CompiledShader checked_pass(const Kernel& kernel, const Problem& problem, const Variant& variant, PassId id,
                            const Limits& limits) {
  CompiledShader pass{compile_pass(kernel, problem, variant, id, limits)};
  pass.needs = read_needs(pass.spirv);
  require_contract(kernel.passes.at(id.slot), pass.needs);
  if (needs_layer(problem) && !id.is_upper && !pass.needs.constants.contains(kLayer)) {
    throw Failure(Status::Unsupported, "its own copy of scanbench.glsl has only the plain scan");
  }
  if (problem.type == Type::F16 && limits.converts_f16) {  // It has these at the one width that narrow.glsl asks for.
    pass.needs.capabilities.erase(spv::CapabilityDenormPreserve);
    pass.needs.capabilities.erase(spv::CapabilityRoundingModeRTE);
  }
  require_support(pass.needs, limits);
  if (pass.needs.uses_subgroups() || variant.pins_subgroups)
    require_subgroups(pass.needs, variant.subgroup_size, limits);
  drop_unknown_constants(pass.needs.push);
  return pass;
}

}  // namespace

std::vector<PassId> passes_for(const Kernel& kernel, const Problem& problem) {
  const bool has_upper = needs_layer(problem) && kernel.passes.contains(Slot::Up);
  std::vector<PassId> passes;
  for (const auto& [slot, file] : kernel.passes) {
    if (slot == Slot::Down && as_scanned(problem).mode == Mode::Reduce) continue;
    if (!has_upper || slot != Slot::Top) passes.push_back({slot, false});
    if (has_upper && (slot == Slot::Top || kernel.schedule == Schedule::Recursive)) passes.push_back({slot, true});
  }
  return passes;
}

Shape shape_of(const Kernel& kernel, const std::map<Slot, CompiledShader>& passes) {
  const auto constant = [&](Slot slot, ConstantId id) { return passes.at(slot).needs.constants.at(id).bits; };
  const Slot tiled = passes.contains(Slot::Up) ? Slot::Up : Slot::Top;
  Shape shape{kernel.schedule,
              constant(tiled, kTile),
              passes.contains(Slot::Top) ? constant(Slot::Top, kStateBytes) : 0,
              passes.contains(Slot::Top) ? constant(Slot::Top, kStateBytesPerTile) : 0,
              kernel.keeps_state,
              kernel.separate_partials};
  const std::uint64_t least = kernel.schedule == Schedule::Recursive ? 2 : 1;
  if (shape.tile < least || shape.tile > kMaxTile) {
    throw Failure(Status::Unsupported, "TILE is {}, and must be from {} to {}", shape.tile, least, kMaxTile);
  }
  for (const auto& [slot, pass] : passes) {
    const bool loops = slot == Slot::Top && kernel.schedule == Schedule::ThreeStep;
    if (!loops && constant(slot, kTile) != shape.tile) {
      throw Failure(Status::CompileError, "TILE is {} in {} but {} in {}; they must agree", shape.tile,
                    kernel.passes.at(tiled), constant(slot, kTile), kernel.passes.at(slot));
    }
    shape.binds = shape.binds || !pass.needs.bindings.empty();
    shape.may_stall = shape.may_stall || pass.needs.functions.contains("report_stall");
  }
  if (passes.at(tiled).needs.constants.contains(kMostWorkgroups)) {
    shape.most_workgroups = constant(tiled, kMostWorkgroups);
    if (kernel.schedule != Schedule::SinglePass || shape.most_workgroups == 0)
      throw Failure(Status::CompileError, "SCANBENCH_MOST_WORKGROUPS must be 1 or more, and is for a single pass only");
  }
  shape.up_stores = passes.contains(Slot::Up) && stores(passes.at(Slot::Up).needs);
  return shape;
}

std::uint64_t items_per_invocation(const Needs& pass) {
  return pass.constants.at(kTile).bits / std::max<std::uint64_t>(pass.invocations, 1);
}

Macros contract_macros(const Problem& problem, const Variant& variant, PassId pass, const Limits& limits) {
  Macros macros = family_macros(problem, pass.is_upper);
  macros.merge(problem_macros(as_scanned(problem), limits));
  macros.insert({
      {"SUBGROUP_SIZE", variant.subgroup_size},
      {"MAX_WORKGROUP_SIZE", limits.invocations},
      {"HAS_INT64_ATOMICS", limits.int64 != 0 && limits.int64_atomics != 0},
      {"HAS_SUBGROUP_INT64", limits.subgroup_int64},
      {"SCANBENCH_DESCRIPTORS", variant.bindings == Bindings::Descriptors},
  });
  if (problem.scope == Scope::Workgroup) macros["SCANBENCH_REPEATS"] = 1;
  define_one_of(macros, "PASS_", pass.slot);
  for (const auto& [name, value] : variant.params) {
    if (!macros.emplace(name, value).second) {
      throw Failure(Status::CompileError, "the parameter {} has the name of one of the contract's macros", name);
    }
  }
  return macros;
}

Variant compile_passes(const Kernel& kernel, const Problem& asked, Variant variant, const Limits& limits) {
  const Problem problem = kernel.schedule == Schedule::Copy ? as_copied(asked) : asked;
  if (has_pairs(problem)) require_order_kept(kernel, problem, variant, limits);
  std::map<Slot, CompiledShader> lower;
  std::map<Slot, CompiledShader> upper;
  for (const PassId id : passes_for(kernel, problem))
    (id.is_upper ? upper : lower)[id.slot] = checked_pass(kernel, problem, variant, id, limits);

  variant.shape = shape_of(kernel, lower);
  if (!upper.empty()) {
    const Shape above = shape_of(kernel, upper);
    variant.shape.upper_tile = above.tile;
    variant.shape.state_bytes = above.state_bytes;
    variant.shape.state_bytes_per_tile = above.state_bytes_per_tile;
  }
  if (variant.bindings == Bindings::Descriptors && !variant.shape.binds) {
    throw Failure(Status::Unsupported, "its own copy of scanbench.glsl has no descriptors; use {}",
                  way_to_addresses(limits));
  }

  std::string code;
  for (const PassId id : passes_for(kernel, problem)) {
    CompiledShader& pass = (id.is_upper ? upper : lower).at(id.slot);
    pass.spirv = optimize_shader(pass.spirv);
    code.append(reinterpret_cast<const char*>(pass.spirv.data()), pass.spirv.size() * sizeof(std::uint32_t));
    variant.shaders[{shader_name(id.slot, id.is_upper)}] = std::move(pass);
  }
  variant.hash = hash_text(code);
  return variant;
}

}  // namespace scanbench
