#include "export/source_lines.h"

#include <algorithm>
#include <cctype>

namespace scanbench {
namespace {

bool is_in_word(unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; }

// Of the comment that `rest` begins with, or 0.
std::size_t comment_length(std::string_view rest) {
  if (rest.starts_with("/*")) return std::min(rest.find("*/", 2), rest.size() - 2) + 2;
  if (!rest.starts_with("//")) return 0;
  std::size_t end = rest.find('\n');
  while (end != std::string_view::npos && rest[end - 1] == '\\') end = rest.find('\n', end + 1);
  return std::min(end, rest.size());
}

}  // namespace

std::string SourceLine::directive() const {
  if (!code.starts_with('#')) return "";
  const Names words = words_in(code);
  return words.empty() ? "#" : words[0];
}

SourceLines read_lines(std::string_view text) {
  SourceLines lines;
  while (!text.empty()) {
    std::string code;
    std::size_t at = 0;
    while (at < text.size() && text[at] != '\n') {
      const std::string_view rest = text.substr(at);
      if (const std::size_t length = comment_length(rest); length > 0) {
        code += ' ';
        at += length;
      } else if (rest.starts_with("\\\n")) {
        at += 2;
      } else {
        const std::size_t quoted = rest[0] == '"' ? std::min(rest.find_first_of("\"\n", 1), rest.size()) : 0;
        const std::size_t taken = quoted < rest.size() && rest[quoted] != '\n' ? quoted + 1 : quoted;
        code += rest.substr(0, taken);
        at += taken;
      }
    }
    lines.push_back({std::string(text.substr(0, at)), trimmed(code)});
    text.remove_prefix(std::min(at + 1, text.size()));
  }
  return lines;
}

std::string text_of(const SourceLines& lines) {
  std::string text;
  bool gap = false;
  for (const SourceLine& line : lines) {
    if (!line.is_blank()) text += (gap && !text.empty() ? "\n" : "") + line.text + '\n';
    gap = line.is_blank();
  }
  return text;
}

Names words_in(std::string_view code) {
  Names words;
  for (std::size_t at = 0; at < code.size(); ++at) {
    if (!is_in_word(code[at])) continue;
    if (at == 0 || !is_in_word(code[at - 1])) words.emplace_back();
    words.back() += code[at];
  }
  return words;
}

}  // namespace scanbench
