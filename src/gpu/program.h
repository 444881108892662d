// A variant with its pipelines.
#pragma once

#include <map>

#include "gpu/pipeline.h"
#include "shader/variant.h"

namespace scanbench {

class Program {
 public:
  // Any thread may build one.
  Program(const Device& device, Variant compiled);

  // A plan may call for a shader at one size only, so what the variant lacks is compiled now. Throws a Failure.
  const Pipeline& pipeline(const Step& step, const Limits& limits) const;

  const Variant variant;

 private:
  const Pipeline& add(const Shader& shader, const CompiledShader& compiled) const;

  const Device& device_;
  mutable std::map<Shader, Pipeline> pipelines_;
};

}  // namespace scanbench
