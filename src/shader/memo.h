// Remembers what the optimizer made of a module, from one process to the next. It takes over a second on `lookback`.
#pragma once

#include <functional>
#include <string>

#include "shader/compiler.h"

namespace scanbench {

// What `work` gives for `input`. `recipe` must name all else that the result depends on. The files are in the user's
// cache folder; one that is damaged or cannot be written only costs the time.
Spirv remembered(const Spirv& input, const std::string& recipe, const std::function<Spirv()>& work);

}  // namespace scanbench
