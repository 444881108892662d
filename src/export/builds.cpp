#include "export/builds.h"

#include <algorithm>
#include <optional>
#include <set>

#include "problem/failure.h"
#include "shader/passes.h"

namespace scanbench {
namespace {

// Being right in the subgroups that were verified says nothing of part-filled ones.
bool fits(const Needs& needs, std::uint32_t subgroup_size, const Limits& limits) {
  return (!needs.uses_subgroups() || needs.invocations % subgroup_size == 0) &&
         needs.invocations <= limits.invocations && needs.shared_bytes <= limits.shared_bytes;
}

std::optional<Build> try_build(const Subject& subject, Build build) {
  const Variant variant{
      .params = build.params, .subgroup_size = build.subgroup_size, .bindings = subject.variant.bindings};
  Limits limits = subject.limits;
  limits.int64_atomics = build.int64_atomics ? 1 : 0;
  limits.int64 |= limits.int64_atomics;
  std::map<Slot, CompiledShader> passes;
  try {
    for (const PassId pass : passes_for(subject.kernel, subject.problem)) {
      const Needs& needs = passes[pass.slot].needs =
          read_needs(compile_pass(subject.kernel, subject.problem, variant, pass, limits).spirv);
      if (build.subgroup_size != subject.variant.subgroup_size && !fits(needs, build.subgroup_size, limits)) return {};
      build.items = std::max(build.items, items_per_invocation(needs));
    }
    build.tiling = tiling_of(subject.kernel, passes);
    return build;
  } catch (const Failure& failure) {
    // A kernel need not compile for subgroups that would not fill its workgroup.
    const std::uint64_t invocations = subject.variant.shaders.begin()->second.needs.invocations;
    if (failure.status == Status::Unsupported || invocations % build.subgroup_size != 0) return {};
    throw Failure(failure.status, "with SUBGROUP_SIZE={} and HAS_INT64_ATOMICS={:d}: {}", build.subgroup_size,
                  build.int64_atomics, failure.what());
  }
}

// False if the kernel takes this size neither with 64-bit atomics nor without.
bool add_size(const Subject& subject, std::uint32_t size, const Params& params, std::vector<Build>& builds) {
  const std::size_t before = builds.size();
  for (const bool int64_atomics : {true, false}) {
    if (auto build = try_build(subject, {size, int64_atomics, params})) builds.push_back(*build);
  }
  return builds.size() > before;
}

// A tile may grow with the subgroup. Far past what registers hold, compilers take tens of GB over it: ours and
// drivers'.
void drop_huge_tiles(const Subject& subject, std::vector<Build>& builds) {
  constexpr std::uint64_t kRegisterBytes = 256;
  std::uint64_t most = kRegisterBytes / subject.problem.accumulator_bytes();
  for (const Build& build : builds) {
    if (build.subgroup_size <= std::max(32U, subject.variant.subgroup_size)) most = std::max(most, 2 * build.items);
  }
  std::erase_if(builds, [&](const Build& build) { return build.items > most; });
}

}  // namespace

std::vector<Build> choose_builds(const Subject& subject) {
  const Variant& own = subject.variant;
  std::vector<Build> builds;
  for (const std::uint32_t size : std::set<std::uint32_t>{4, 8, 16, 32, 64, 128, own.subgroup_size}) {
    if (!subject.kernel.assumes.take_subgroups_of(size)) continue;
    const Params params = size == own.subgroup_size ? own.params : subject.params_at(size);
    if (!add_size(subject, size, params, builds) && params != own.params) add_size(subject, size, own.params, builds);
  }
  drop_huge_tiles(subject, builds);
  return builds;
}

}  // namespace scanbench
