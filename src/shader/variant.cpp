#include "shader/variant.h"

#include <algorithm>
#include <array>
#include <bit>
#include <optional>
#include <utility>

#include "base/hash.h"
#include "base/lists.h"
#include "kernel/adapter.h"
#include "kernel/sources.h"
#include "problem/failure.h"
#include "shader/macros.h"
#include "shader/passes.h"
#include "shader/standalone.h"

namespace scanbench {
namespace {

constexpr std::size_t kMaxAttempts = 200;
constexpr std::array<std::uint64_t, 3> kTrialSizes{1 << 20, 1 << 12, 1};

Variant with_script(const Kernel& kernel, Variant variant) {
  const std::string& plan = kernel.planned()->plan;
  variant.planner = Scripted{{(std::filesystem::path(kernel.name) / plan).generic_string(),
                              read_source(kernel.folder / plan), variant.params, variant.subgroup_size},
                             places_of(kernel)};
  variant.hash = hash_text(source_hash(kernel) + format_params(variant.params));
  return variant;
}

// A plan may have shaders for small arrays alone, and their warnings belong to the variant too. Whatever fails here
// fails again for the case that needs it.
void compile_other_files(Variant& variant, const PlanAt& plan_at, const Limits& limits) {
  const auto is_compiled = [&](const std::string& file) {
    return std::ranges::any_of(variant.shaders, [&](const auto& each) { return each.first.name == file; });
  };
  for (const std::uint64_t n : kTrialSizes) {
    try {
      for (const Step& step : plan_at(n).steps) {
        const auto* dispatch = std::get_if<Dispatch>(&step.action);
        if (dispatch != nullptr && !is_compiled(dispatch->shader.name))
          variant.shaders.emplace(dispatch->shader, compile_for(variant, step, limits));
      }
    } catch (const Failure&) {
      continue;
    }
  }
}

Variant with_compilers_notes(Variant variant) {
  Names compilers;
  for (const auto& [shader, compiled] : variant.shaders) {
    add_once(compilers, compiled.compiler);
    for (const std::string& warning : compiled.warnings) add_once(variant.warnings, warning);
  }
  variant.compiler = joined(compilers);
  return variant;
}

// A variant serves every size, so it counts as fitting if its plan and shaders do at any of a few. Other faults may
// concern one size only, so they wait for the case's own plan.
Variant try_script(const Kernel& kernel, const Problem& problem, const Variant& chosen, const Limits& limits) {
  Variant variant = with_script(kernel, chosen);
  const PlanAt plan_at = plans_of(variant, problem, limits);
  for (const std::uint64_t n : kTrialSizes) {
    try {
      for (const Step& step : plan_at(n).steps) {
        const auto* dispatch = std::get_if<Dispatch>(&step.action);
        if (dispatch != nullptr && !variant.shaders.contains(dispatch->shader))
          variant.shaders.emplace(dispatch->shader, compile_for(variant, step, limits));
      }
      std::get<Scripted>(variant.planner).tile = infer_tile(plan_at, n);
      compile_other_files(variant, plan_at, limits);
      return variant;
    } catch (const Failure& failure) {
      if (failure.status != Status::Unsupported) return variant;
      if (n == 1) throw;
    }
  }
  return variant;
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

Variant compile_variant(const Kernel& kernel, const Problem& problem, const Choice& choice, const Limits& limits) {
  if (const std::string reason = kernel.declines(problem); !reason.empty())
    throw Failure(Status::Unsupported, "its manifest has {}", reason);
  Defaults defaults = defaults_for(kernel, problem, choice, limits);
  Variant variant;
  variant.subgroup_size = defaults.subgroup_size;
  variant.pins_subgroups = choice.subgroup_size != 0;
  variant.traces = choice.traces;
  variant.bindings =
      limits.device_addresses != 0 || kernel.planned() != nullptr ? choice.bindings : Bindings::Descriptors;
  require_type_and_subgroup(as_scanned(problem).type, variant.subgroup_size, limits);
  Choice whole = choice;
  if (!choice.smallest && choice.preferred.empty()) whole.preferred = std::move(defaults.params);
  const std::vector<Params> candidates = combinations(in_order_of_choice(kernel.parameters, whole), kMaxAttempts);
  std::optional<Failure> first_refusal;
  for (const auto& params : candidates) {
    try {
      variant.params = params;
      return with_compilers_notes(kernel.scheduled() != nullptr
                                      ? compile_passes(in_scope(kernel, problem.scope), problem, variant, limits)
                                      : try_script(kernel, problem, variant, limits));
    } catch (const Failure& failure) {
      if (failure.status != Status::Unsupported) throw;
      if (!first_refusal) first_refusal = failure;
    }
  }
  if (kernel.scheduled() != nullptr) throw Failure(Status::Unsupported, "{}", first_refusal->what());
  variant.params = candidates[0];  // It may yet take sizes that were not tried.
  return with_script(kernel, variant);
}

Plan plan_of(const Variant& variant, const Problem& problem, const Limits& limits) {
  if (const auto* scripted = std::get_if<Scripted>(&variant.planner))
    return run_script(scripted->script, problem, limits);
  return make_plan(problem, std::get<Tiling>(variant.planner), limits);
}

PlanAt plans_of(const Variant& variant, Problem problem, const Limits& limits) {
  return [&variant, problem = std::move(problem), &limits](std::uint64_t n) {
    return plan_of(variant, resized(problem, n), limits);
  };
}

CompiledShader compile_for(const Variant& variant, const Step& step, const Limits& limits) {
  try {
    return compile_standalone(std::get<Scripted>(variant.planner).places, std::get<Dispatch>(step.action).shader,
                              variant.params, variant.subgroup_size, limits, variant.is_sanitized());
  } catch (const Failure& failure) {
    throw Failure(failure.status, "{}\nIt is dispatched at {}.", failure.what(), step.origin);
  }
}

}  // namespace scanbench
