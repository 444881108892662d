// A plan and its shaders, as the WebGPU runner is told of them. python/scanbench/runner/webgpu/README.md has the
// format.
#pragma once

#include <functional>

#include "base/json.h"
#include "shader/wgsl.h"

namespace scanbench {

// What wgpu makes a pipeline from. With `hides_guards`, its arrayLength leaves out the guard in a binding.
Json pipeline_json(const WgslShader& shader, bool hides_guards = false);

using WgslOf = std::function<const WgslShader&(const Step&)>;

// Throws a Failure if a step's arguments do not fit its shader.
Json plan_json(const Plan& plan, const WgslOf& shader_of, const Limits& limits);

}  // namespace scanbench
