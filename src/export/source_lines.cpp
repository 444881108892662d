#include "export/source_lines.h"

#include <sstream>

#include "kernel/lexer.h"

namespace scanbench {
namespace {

// A comment that is still open would swallow a word on the next line.
bool goes_on(const std::string& text) { return text.ends_with('\\') || !without_comments(text + "\nx").ends_with('x'); }

Names tokens_in(const std::string& text) {
  Names tokens;
  for (const Token& token : tokens_of(text)) {
    tokens.emplace_back(token.kind == Token::Kind::Directive ? "#" : token.text);
    for (const Token& word : words_of(token)) tokens.emplace_back(word.text);
  }
  return tokens;
}

}  // namespace

SourceLines read_lines(const std::string& text) {
  SourceLines lines;
  std::string open;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) {
    open += line;
    if (goes_on(open)) {
      open += '\n';
    } else {
      lines.push_back({open, tokens_in(open)});
      open.clear();
    }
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

}  // namespace scanbench
