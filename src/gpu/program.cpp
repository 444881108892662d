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

void Program::prime(Device& device) const {
  device.submit([&](VkCommandBuffer commands) {
    for (const auto& [shader, pipeline] : pipelines_) {
      if (!pipeline.set_layouts().empty()) continue;
      pipeline.bind(commands, std::vector<std::byte>(pipeline.needs().push_bytes()));
      vkCmdDispatch(commands, 0, 1, 1);
    }
  });
}

const Pipeline& Program::pipeline(const Shader& shader, const Limits& /*limits*/) const {
  return pipelines_.at(shader);
}

}  // namespace scanbench
