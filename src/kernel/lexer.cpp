#include "kernel/lexer.h"

#include <algorithm>
#include <cctype>

namespace scanbench {
namespace {

bool is_digit(unsigned char letter) { return std::isdigit(letter) != 0; }

bool is_in_word(unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; }

// Each of these measures what stands at the start of `rest`, and gives 0 if that is something else.

std::size_t comment_length(std::string_view rest) {
  if (rest.starts_with("/*")) return std::min(rest.find("*/", 2), rest.size() - 2) + 2;
  return rest.starts_with("//") ? std::min(rest.find('\n'), rest.size()) : 0;
}

std::size_t gap_length(std::string_view rest) {
  if (rest.starts_with("\\\n")) return 2;
  return std::isspace(static_cast<unsigned char>(rest[0])) != 0 ? 1 : comment_length(rest);
}

// A quote that is never closed ends with its line.
std::size_t quoted_length(std::string_view rest) {
  if (rest[0] != '"') return 0;
  const std::size_t end = std::min(rest.find_first_of("\"\n", 1), rest.size());
  return end + (rest.substr(end).starts_with('"') ? 1 : 0);
}

std::size_t directive_length(std::string_view rest) {
  std::size_t at = 0;
  while (at < rest.size() && rest[at] != '\n')
    at += std::max({gap_length(rest.substr(at)), quoted_length(rest.substr(at)), std::size_t{1}});
  return at;
}

std::size_t sign_length(std::string_view rest) {
  for (const std::string_view sign : {"<<=", ">>=", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "++",
                                      "--",  "+=",  "-=", "*=", "/=", "%=", "&=", "|=", "^=", "::"}) {
    if (rest.starts_with(sign)) return sign.size();
  }
  return 1;
}

Token first_token(std::string_view rest, bool starts_line) {
  const auto while_so = [&](auto belongs) {
    return rest.substr(0, std::ranges::find_if_not(rest, belongs) - rest.begin());
  };
  if (rest[0] == '#' && starts_line) return {Token::Kind::Directive, rest.substr(0, directive_length(rest))};
  if (rest[0] == '"') return {Token::Kind::Quoted, rest.substr(0, quoted_length(rest))};
  if (is_digit(rest[0])) return {Token::Kind::Numeral, while_so([](char c) { return is_in_word(c) || c == '.'; })};
  if (is_in_word(rest[0])) return {Token::Kind::Word, while_so(is_in_word)};
  return {Token::Kind::Sign, rest.substr(0, sign_length(rest))};
}

}  // namespace

std::vector<Token> tokens_of(std::string_view source) {
  std::vector<Token> tokens;
  bool starts_line = true;
  while (!source.empty()) {
    const std::size_t gap = gap_length(source);
    if (gap == 0) tokens.push_back(first_token(source, starts_line));
    starts_line = source[0] == '\n' || (starts_line && gap > 0);
    source.remove_prefix(gap > 0 ? gap : tokens.back().text.size());
  }
  return tokens;
}

std::vector<Token> words_of(const Token& directive) {
  return directive.kind == Token::Kind::Directive ? tokens_of(directive.text.substr(1)) : std::vector<Token>();
}

bool is_identifier(std::string_view text) {
  return !text.empty() && !is_digit(text[0]) && std::ranges::all_of(text, is_in_word);
}

std::string without_comments(std::string_view source) {
  std::string code;
  while (!source.empty()) {
    const std::size_t comment = comment_length(source);
    const std::size_t length = std::max({comment, quoted_length(source), std::size_t{1}});
    code += comment > 0 ? " " : source.substr(0, length);
    source.remove_prefix(length);
  }
  return code;
}

}  // namespace scanbench
