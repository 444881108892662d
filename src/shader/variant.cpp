#include "shader/variant.h"

#include <algorithm>
#include <bit>
#include <optional>
#include <utility>

#include "kernel/sources.h"
#include "notation/hash.h"
#include "scan/failure.h"
#include "shader/arguments.h"
#include "shader/macros.h"
#include "shader/shipped.h"

namespace scanbench {
namespace {

constexpr std::size_t kMaxAttempts = 200;
constexpr std::uint64_t kMaxTile = std::uint64_t{1} << 24;

// The specialization constants of kernels/include/scanbench.glsl.
enum ConstantId : std::uint32_t { kTile, kStateBytes, kStateBytesPerTile };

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

// A shader that compiles with addresses alone is not broken: it has gone round the contract's accessors.
Spirv compile_pass(const Kernel& kernel, Slot slot, Macros macros) {
  const std::string& file = kernel.passes.at(slot);
  try {
    return compile_shader(kernel.folder, file, macros);
  } catch (const Failure& failure) {
    if (failure.status != Status::CompileError || std::exchange(macros["SCANBENCH_DESCRIPTORS"], 0) == 0) throw;
    compile_shader(kernel.folder, file, macros);
    throw Failure(Status::Unsupported, "it works out addresses of its own, so it needs --bindings addresses: {}",
                  split(failure.what(), '\n').at(0));
  }
}

// Nor is one that compiles for a released type and operator, but has no code for a later one.
Spirv compile_pass(const Kernel& kernel, Problem problem, const Variant& variant, Slot slot, const Limits& limits) {
  try {
    return compile_pass(kernel, slot, contract_macros(problem, variant, slot, limits));
  } catch (const Failure& failure) {
    if (failure.status != Status::CompileError || (is_released(problem.type) && is_released(problem.op))) throw;
    const std::string asked = name_of(problem.op) + " on " + name_of(problem.type);
    problem.type = is_float(problem.type) ? Type::F32 : Type::U32;
    problem.op = Op::Add;
    compile_pass(kernel, slot, contract_macros(problem, variant, slot, limits));
    throw Failure(Status::Unsupported, "it has no code for {}: {}", asked, split(failure.what(), '\n').at(0));
  }
}

Variant compile_passes(const Kernel& kernel, const Problem& problem, Variant variant, const Limits& limits) {
  std::map<Slot, CompiledShader> passes;
  for (const auto& [slot, file] : kernel.passes) {
    if (slot == Slot::Down && problem.mode == Mode::Reduce) continue;
    CompiledShader& pass = passes[slot];
    pass.spirv = compile_pass(kernel, problem, variant, slot, limits);
    pass.needs = read_needs(pass.spirv);
    require_contract(file, pass.needs);
    require_support(pass.needs, limits);
    require_subgroups(pass.needs, variant.subgroup_size, limits);
    drop_unknown_constants(pass.needs.push);
  }
  variant.shape = shape_of(kernel, passes);
  if (variant.bindings == Bindings::Descriptors && !variant.shape.binds) {
    throw Failure(Status::Unsupported, "its own copy of scanbench.glsl has no descriptors; use --bindings addresses");
  }

  std::string code;
  for (auto& [slot, pass] : passes) {
    pass.spirv = optimize_shader(pass.spirv);
    code.append(reinterpret_cast<const char*>(pass.spirv.data()), pass.spirv.size() * sizeof(std::uint32_t));
    variant.shaders[{name_of(slot)}] = std::move(pass);
  }
  variant.hash = hash_text(code);
  return variant;
}

Variant with_script(const Kernel& kernel, Variant variant) {
  variant.places = places_of(kernel);
  variant.script = {(std::filesystem::path(kernel.name) / kernel.plan).generic_string(),
                    read_source(kernel.folder / kernel.plan), variant.params, variant.subgroup_size};
  variant.shape.tile = 0;
  variant.hash = hash_text(source_hash(kernel) + format_params(variant.params));
  return variant;
}

// A variant serves every size, so it counts as fitting if its plan and shaders do at any of a few. Other faults may
// concern one size only, so they wait for the case's own plan.
Variant try_script(const Kernel& kernel, const Problem& problem, const Variant& chosen, const Limits& limits) {
  Variant variant = with_script(kernel, chosen);
  const PlanAt plan_at = plans_of(variant, problem, limits);
  for (const std::uint64_t n : {1 << 20, 1 << 12, 1}) {
    try {
      for (const Step& step : plan_at(n).steps) {
        const auto* dispatch = std::get_if<Dispatch>(&step.action);
        if (dispatch != nullptr && !variant.shaders.contains(dispatch->shader))
          variant.shaders.emplace(dispatch->shader, compile_for(variant, step, limits));
      }
      variant.shape.tile = infer_tile(plan_at, n);
      return variant;
    } catch (const Failure& failure) {
      if (failure.status != Status::Unsupported) return variant;
      if (n == 1) throw;
    }
  }
  return variant;
}

std::vector<Parameter> in_order_of_choice(std::vector<Parameter> parameters, const Choice& choice) {
  for (auto& [name, values] : parameters) {
    if (choice.smallest) std::ranges::sort(values);
    if (choice.preferred.contains(name)) {
      std::erase(values, choice.preferred.at(name));
      values.insert(values.begin(), choice.preferred.at(name));
    }
    if (choice.pinned.contains(name)) values = {choice.pinned.at(name)};
  }
  return parameters;
}

// What no choice of parameters can mend.
void require_type_and_subgroup(Type type, std::uint32_t size, const Limits& limits) {
  require_type(type, limits);
  if (size < limits.min_subgroup_size || size > limits.max_subgroup_size || !std::has_single_bit(size)) {
    throw Failure(Status::Unsupported,
                  "the device cannot run subgroups of {}; its sizes are the powers of two from {} to {}", size,
                  limits.min_subgroup_size, limits.max_subgroup_size);
  }
}

}  // namespace

Shape shape_of(const Kernel& kernel, const std::map<Slot, CompiledShader>& passes) {
  const auto constant = [&](Slot slot, ConstantId id) { return passes.at(slot).needs.constants.at(id).bits; };
  const Slot tiled = passes.contains(Slot::Up) ? Slot::Up : Slot::Top;
  Shape shape{kernel.schedule,
              constant(tiled, kTile),
              constant(Slot::Top, kStateBytes),
              constant(Slot::Top, kStateBytesPerTile),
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
  return shape;
}

Macros contract_macros(const Problem& problem, const Variant& variant, Slot slot, const Limits& limits) {
  Macros macros = problem_macros(problem, limits);
  macros.insert({
      {"SUBGROUP_SIZE", variant.subgroup_size},
      {"MAX_WORKGROUP_SIZE", limits.invocations},
      {"HAS_INT64_ATOMICS", limits.int64 != 0 && limits.int64_atomics != 0},
      {"HAS_SUBGROUP_INT64", limits.subgroup_int64},
      {"SCANBENCH_DESCRIPTORS", variant.bindings == Bindings::Descriptors},
  });
  define_one_of(macros, "PASS_", slot);
  for (const auto& [name, value] : variant.params) {
    if (!macros.emplace(name, value).second) {
      throw Failure(Status::CompileError, "the parameter {} has the name of one of the contract's macros", name);
    }
  }
  return macros;
}

Variant compile_variant(const Kernel& kernel, const Problem& problem, const Choice& choice, const Limits& limits) {
  Variant variant;
  variant.subgroup_size = choice.subgroup_size != 0 ? choice.subgroup_size : limits.subgroup_size;
  variant.bindings = choice.bindings;
  require_type_and_subgroup(problem.type, variant.subgroup_size, limits);
  if (const std::string reason = kernel.declines(problem); !reason.empty())
    throw Failure(Status::Unsupported, "its manifest has {}", reason);
  const std::vector<Params> candidates = combinations(in_order_of_choice(kernel.parameters, choice), kMaxAttempts);
  std::optional<Failure> first_refusal;
  for (const auto& params : candidates) {
    try {
      variant.params = params;
      return kernel.contract() == 1 ? compile_passes(kernel, problem, variant, limits)
                                    : try_script(kernel, problem, variant, limits);
    } catch (const Failure& failure) {
      if (failure.status != Status::Unsupported) throw;
      if (!first_refusal) first_refusal = failure;
    }
  }
  if (kernel.contract() == 1) throw Failure(Status::Unsupported, "{}", first_refusal->what());
  variant.params = candidates[0];  // It may yet take sizes that were not tried.
  return with_script(kernel, variant);
}

Plan plan_of(const Variant& variant, const Problem& problem, const Limits& limits) {
  return variant.script ? run_script(*variant.script, problem, limits) : make_plan(problem, variant.shape, limits);
}

PlanAt plans_of(const Variant& variant, Problem problem, const Limits& limits) {
  return [&variant, problem, &limits](std::uint64_t n) mutable {
    problem.n = n;
    return plan_of(variant, problem, limits);
  };
}

CompiledShader compile_for(const Variant& variant, const Step& step, const Limits& limits) {
  try {
    return compile_shipped(variant.places, std::get<Dispatch>(step.action).shader, variant.params,
                           variant.subgroup_size, limits);
  } catch (const Failure& failure) {
    throw Failure(failure.status, "{}\nIt is dispatched at {}.", failure.what(), step.origin);
  }
}

}  // namespace scanbench
