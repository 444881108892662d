// Makes one text of a shader and all that it includes.
#pragma once

#include <filesystem>
#include <string>

#include "export/source_lines.h"

namespace scanbench {

struct Flattened {
  SourceLines opening;  // The comment that the shader's own file begins with.
  SourceLines body;     // With no #version. Each file's own part stands under a heading, with its opening comment.
};

// Includes are expanded under any #if, and as often as they occur, so their guards still have work to do.
Flattened flatten(const std::filesystem::path& shader, const std::string& prelude);

// Drops each heading that has only comments under it.
SourceLines without_empty_parts(const SourceLines& lines);

}  // namespace scanbench
