// Splits GLSL, HLSL and Slang into tokens. Any text will do: finding errors is the compiler's job.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace scanbench {

struct Token {
  enum class Kind { Word, Numeral, Quoted, Sign, Directive };

  Kind kind = Kind::Sign;
  std::string_view text;  // A view of the source. A directive is one token, from its # to the end of its last line.
};

// Comments and spaces are passed over.
std::vector<Token> tokens_of(std::string_view source);

// What follows a directive's #: "include", then the file's name. Nothing for any other token.
std::vector<Token> words_of(const Token& directive);

// Letters, digits and underscores, with no digit first.
bool is_identifier(std::string_view text);

// Each comment becomes a space.
std::string without_comments(std::string_view source);

}  // namespace scanbench
