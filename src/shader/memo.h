// Remembers slow work on a shader from one process to the next. The optimizer takes over a second on `lookback`, and
// Slang half a second to start.
#pragma once

#include <functional>
#include <string>

namespace scanbench {

// What `work` gives for `input`, which must hold all that the result depends on. The files are in the user's
// cache folder; one that is damaged or cannot be written only costs the time.
std::string remembered(const std::string& input, const std::function<std::string()>& work);

}  // namespace scanbench
