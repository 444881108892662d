// Makes up for the ways in which wgpu departs from WebGPU, so that a shader does there what it does in a browser.
#pragma once

#include <string>
#include <vector>

#include "shader/wgsl.h"

namespace scanbench {

// Every line stays where it was. With no `entry`, only the spelling changes. Each call in `guarded` is made to leave
// out the guard that its binding takes in.
std::string for_wgpu(const std::string& code, const std::string& entry = {},
                     const std::vector<WgslLength>& guarded = {});

}  // namespace scanbench
