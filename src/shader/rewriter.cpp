#include "shader/rewriter.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

namespace scanbench {

bool is_among(std::string_view text, std::initializer_list<std::string_view> choices) {
  return std::ranges::find(choices, text) != choices.end();
}

Rewriter::Rewriter(std::string source) : source_(std::move(source)), tokens_(tokens_of(source_)) {
  std::size_t open = 0;
  for (const Token& each : tokens_) {
    if (open > 0 && is_among(each.text, {")", "]", "}"})) --open;
    depths_.push_back(open);
    if (is_among(each.text, {"(", "[", "{"})) ++open;
  }
}

bool Rewriter::has(std::string_view text) const {
  return std::ranges::find(tokens_, text, &Token::text) != tokens_.end();
}

std::size_t Rewriter::end_of(std::size_t first) const {
  if (is_among((*this)[first], {")", "]", "}"})) return first;
  std::size_t i = first;
  while (i < size() && (depth(i) > depth(first) || (depth(i) == depth(first) && !is_among((*this)[i], {",", ";"}))))
    ++i;
  return i;
}

std::vector<std::size_t> Rewriter::separators(std::size_t opening) const {
  std::vector<std::size_t> all{opening, end_of(opening + 1)};
  while ((*this)[all.back()] == ",") all.push_back(end_of(all.back() + 1));
  return all;
}

std::int64_t Rewriter::line(std::size_t i) const {
  return 1 + std::count(source_.data(), tokens_.at(i).text.data(), '\n');
}

std::string Rewriter::place(std::size_t i, std::string name) const {
  std::int64_t shift = 0;
  for (std::size_t each = 0; each < i; ++each) {
    const auto words = words_of(tokens_[each]);
    if (words.size() < 2 || words[0].text != "line") continue;
    shift = std::strtoll(std::string(words[1].text).c_str(), nullptr, 10) - 1 - line(each);
    if (words.size() > 2 && words[2].kind == Token::Kind::Quoted)
      name = words[2].text.substr(1, words[2].text.size() - 2);
  }
  return fmt::format("{}:{}", name, line(i) + shift);
}

std::string Rewriter::text() const {
  std::string changed;
  const char* done = source_.data();
  for (const auto& [i, edit] : edits_) {
    if (i >= size()) break;  // The source ends in the middle of something, which the compiler will say.
    const std::string_view old = tokens_[i].text;
    changed.append(done, old.data()).append(edit.before);
    changed += edit.instead ? *edit.instead + std::string(std::ranges::count(old, '\n'), '\n') : std::string(old);
    done = old.data() + old.size();
  }
  return changed.append(done, source_.data() + source_.size());
}

}  // namespace scanbench
