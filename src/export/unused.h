// Takes out of GLSL the macros, functions, constants, structs and buffer blocks that nothing names.
#pragma once

#include "export/source_lines.h"

namespace scanbench {

// It goes by the look of each declaration, and keeps what it cannot make out. Macros can still fool it, so compile the
// result before trusting it.
SourceLines without_unused(const SourceLines& lines);

}  // namespace scanbench
