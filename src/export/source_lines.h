// GLSL as a list of lines, read just far enough to tell directives, comments and names apart.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/names.h"

namespace scanbench {

// A line goes on past a backslash, and to the end of any /* comment that begins in it.
struct SourceLine {
  std::string text;
  std::string code;  // Trimmed, and without its comments.

  [[nodiscard]] bool is_blank() const { return code.empty() && trimmed(text).empty(); }
  [[nodiscard]] bool is_comment() const { return code.empty() && !is_blank(); }

  // "ifdef" for `# ifdef X`; empty if it is no directive.
  [[nodiscard]] std::string directive() const;
  [[nodiscard]] bool opens_conditional() const { return directive().starts_with("if"); }
};
using SourceLines = std::vector<SourceLine>;

SourceLines read_lines(std::string_view text);

// With no blank line at either end, or after another.
std::string text_of(const SourceLines& lines);

// The names, keywords and numbers in a piece of code, in order.
Names words_in(std::string_view code);

}  // namespace scanbench
