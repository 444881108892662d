// Changes a shader's source token by token. Every token stays on its line, so messages still point at the right one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "kernel/lexer.h"

namespace scanbench {

class Rewriter {
 public:
  explicit Rewriter(std::string source);
  Rewriter(const Rewriter&) = delete;
  Rewriter& operator=(const Rewriter&) = delete;

  // These look at the tokens as they were. Before the first and after the last are empty ones.
  [[nodiscard]] std::size_t size() const { return tokens_.size(); }
  [[nodiscard]] Token token(std::size_t i) const { return i < size() ? tokens_[i] : Token(); }
  [[nodiscard]] std::string_view operator[](std::size_t i) const { return token(i).text; }
  [[nodiscard]] bool is_word(std::size_t i) const { return token(i).kind == Token::Kind::Word; }
  [[nodiscard]] bool has(std::string_view text) const;

  // How many brackets of any kind are open around the token.
  [[nodiscard]] std::size_t depth(std::size_t i) const { return i < size() ? depths_[i] : 0; }

  // The comma, semicolon or closing bracket that ends the expression or declarator which starts at `first`.
  [[nodiscard]] std::size_t end_of(std::size_t first) const;

  // The opening bracket, each comma between the arguments, and the closing bracket.
  [[nodiscard]] std::vector<std::size_t> separators(std::size_t opening) const;

  // From 1, in the text as it is.
  [[nodiscard]] std::int64_t line(std::size_t i) const;

  // "scan.hlsl:12", by the #line directives before the token. Before any, the file is `name`.
  [[nodiscard]] std::string place(std::size_t i, std::string name) const;

  void replace(std::size_t i, std::string text) { edits_[i].instead = std::move(text); }
  void insert_before(std::size_t i, const std::string& text) { edits_[i].before.insert(0, text); }

  // The source with the changes.
  [[nodiscard]] std::string text() const;

 private:
  struct Edit {
    std::string before;
    std::optional<std::string> instead;
  };

  std::string source_;
  std::vector<Token> tokens_;
  std::vector<std::size_t> depths_;
  std::map<std::size_t, Edit> edits_;
};

// For a token's text.
bool is_among(std::string_view text, std::initializer_list<std::string_view> choices);

}  // namespace scanbench
