// Result files get published. They hold no path but its last part, and no value of a variable but a driver's settings.
#pragma once

#include <string>

#include "base/names.h"
#include "platform/system.h"

namespace scanbench {

// Stands for the value of any other variable.
constexpr const char* kHiddenValue = "(hidden)";

// Whether a Vulkan loader or driver is known to read the variable.
bool is_driver_setting(const std::string& name);

// The driver settings among `all`, and the names of those in `chosen`.
Environment public_variables(const Environment& all, const Environment& chosen);

// The words of a scanbench command.
Names public_command(Names words);

// A message about a kernel. The `paths` that the user gave are found whatever letters they have; others by their look.
// A file's place in the kernel's own folder stays.
std::string public_text(std::string text, const std::string& kernel, Names paths);

}  // namespace scanbench
