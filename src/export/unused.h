// Takes out of GLSL the macros, functions, constants, structs and buffer blocks that nothing names.
#pragma once

#include "export/source_lines.h"

namespace scanbench {

// Only what plainly declares one name can go. Everything else stays, with all that it names.
SourceLines without_unused(const SourceLines& lines);

}  // namespace scanbench
