// Makes one text of a shader and all that it includes.
#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "export/source_lines.h"

namespace scanbench {

struct Flattened {
  SourceLines opening;                          // The comment that the shader's own file begins with.
  SourceLines body;                             // With no #version. Each line has the path of its file.
  std::map<std::string, SourceLines> openings;  // Those of the included files, by path.
};

// Includes are expanded under any #if, and as often as they occur, so their guards still have work to do.
Flattened flatten(const std::filesystem::path& shader, const std::string& prelude);

// Puts a file's name above each run of its declarations, and its opening comment above the first run.
SourceLines with_headings(const SourceLines& lines, std::map<std::string, SourceLines> openings);

}  // namespace scanbench
