#include "gpu/program.h"

#include <utility>

namespace scanbench {

Program::Program(const Device& device, Variant compiled) : variant(std::move(compiled)), device_(device) {
  for (const auto& [shader, code] : variant.shaders) add(shader, code);
}

const Pipeline& Program::add(const Shader& shader, const CompiledShader& compiled) const {
  const bool whole_subgroups =
      compiled.needs.uses_subgroups() && compiled.needs.workgroup[0] % variant.subgroup_size == 0;
  return pipelines_.try_emplace(shader, device_, compiled, whole_subgroups ? variant.subgroup_size : 0, shader.robust)
      .first->second;
}

const Pipeline& Program::pipeline(const Step& step, const Limits& limits) const {
  const Shader& shader = std::get<Dispatch>(step.action).shader;
  return pipelines_.contains(shader) ? pipelines_.at(shader) : add(shader, compile_for(variant, step, limits));
}

}  // namespace scanbench
