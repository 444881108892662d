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

  // Some drivers finish compiling at the first dispatch, which must not count against a scan's timeout. This covers
  // the shaders that need no descriptors; an executor sees to the others.
  void prime(Device& device) const;

  // A plan may call for a shader at one size only, so what the variant lacks is compiled now. Throws a Failure.
  const Pipeline& pipeline(const Shader& shader, const Limits& limits) const;

  const Variant variant;

 private:
  const Pipeline& add(const Shader& shader, const CompiledShader& compiled) const;

  const Device& device_;
  mutable std::map<Shader, Pipeline> pipelines_;
};

}  // namespace scanbench
