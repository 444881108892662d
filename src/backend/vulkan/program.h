// A variant with its pipelines.
#pragma once

#include <map>
#include <memory>
#include <optional>

#include "backend/backend.h"
#include "backend/vulkan/api/pipeline.h"
#include "sanitizer/sites.h"
#include "shader/variant.h"

namespace scanbench {

class VulkanProgram final : public Program {
 public:
  // Any thread may build one.
  VulkanProgram(const Device& device, Variant compiled);

  [[nodiscard]] std::map<std::string, std::string> code() const override;

  // A plan may call for a shader at one size only, so what the variant lacks is compiled now. Throws a Failure.
  const Pipeline& pipeline(const Step& step, const Limits& limits) const;

  [[nodiscard]] VariantFacts facts() const override;
  [[nodiscard]] Outline outline(const Problem& problem, const Limits& limits) const override;
  [[nodiscard]] std::vector<ShaderFacts> shaders(const Problem& problem, const Limits& limits) const override;

  [[nodiscard]] bool uses_subgroups() const;

  // The most of any of them; nothing if the driver does not say.
  [[nodiscard]] std::optional<std::uint64_t> spills() const;

  // Of a sanitized variant's shader that has its pipeline.
  [[nodiscard]] const sanitizer::Sites& sites(const Shader& shader) const { return sites_.at(shader); }

  const Variant variant;

 private:
  const Pipeline& add(const Shader& shader, const CompiledShader& compiled) const;

  const Device& device_;
  mutable std::map<Shader, Pipeline> pipelines_;
  mutable std::map<Shader, sanitizer::Sites> sites_;
};

// The variant that compile_variant chooses; or, where that is a default and spills, a smaller one. Throws a Failure.
std::unique_ptr<VulkanProgram> build_program(const Device& device, const Kernel& kernel, const Problem& problem,
                                             const Choice& choice, const Limits& limits);

}  // namespace scanbench
