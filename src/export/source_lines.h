// GLSL as a list of lines, each with its tokens.
#pragma once

#include <string>
#include <vector>

#include "base/names.h"

namespace scanbench {

// A line goes on past a backslash, and to the end of any /* comment that begins in it.
struct SourceLine {
  std::string text;
  Names tokens;  // A directive's are "#", its name, and the rest.
  std::string file;

  [[nodiscard]] bool is_blank() const { return tokens.empty() && trimmed(text).empty(); }
  [[nodiscard]] bool is_comment() const { return tokens.empty() && !is_blank(); }

  // "ifdef" for `# ifdef X`; empty if it is no directive.
  [[nodiscard]] std::string directive() const { return tokens.size() > 1 && tokens[0] == "#" ? tokens[1] : ""; }
  [[nodiscard]] bool opens_conditional() const { return directive().starts_with("if"); }
};
using SourceLines = std::vector<SourceLine>;

SourceLines read_lines(const std::string& text);

// With no blank line at either end, or after another.
std::string text_of(const SourceLines& lines);

}  // namespace scanbench
