#include "shader/wgsl_module.h"

#include <algorithm>

#include "kernel/lexer.h"

namespace scanbench {
namespace {

bool is_name(std::string_view word) {
  return is_identifier(word.substr(0, 1)) || static_cast<unsigned char>(word[0]) > 127;
}

// The lexer splits a name at each letter outside ASCII, and joins the > that closes a type with what follows.
std::vector<std::string_view> wgsl_words(std::string_view code) {
  std::vector<std::string_view> words;
  for (const Token& token : tokens_of(code)) {
    const std::string_view last = words.empty() ? " " : words.back();
    if (is_name(last) && last.data() + last.size() == token.text.data() &&
        (is_name(token.text) || token.kind == Token::Kind::Numeral)) {
      words.back() = {last.data(), last.size() + token.text.size()};
    } else if (token.text.starts_with('>')) {
      for (std::size_t i = 0; i < token.text.size(); ++i) words.push_back(token.text.substr(i, 1));
    } else {
      words.push_back(token.text);
    }
  }
  return words;
}

// Takes the words before the first of the `stops` that is outside any brackets. In a type, < and > are brackets too.
WgslWords take_until(WgslWords& rest, std::string_view stops, bool in_type) {
  int depth = 0;
  int angles = 0;
  std::size_t count = 0;
  for (; count < rest.size(); ++count) {
    const std::string_view word = rest[count];
    if (depth == 0 && angles == 0 && word.size() == 1 && stops.find(word) != std::string_view::npos) break;
    if (word == "(" || word == "[" || word == "{") ++depth;
    if ((word == ")" || word == "]" || word == "}") && depth > 0) --depth;
    if (in_type && depth == 0 && word == "<") ++angles;
    if (in_type && depth == 0 && word == ">" && angles > 0) --angles;
  }
  const WgslWords taken = rest.first(count);
  rest = rest.subspan(count);
  return taken;
}

std::string_view take_word(WgslWords& rest) {
  if (rest.empty()) return {};
  const std::string_view word = rest[0];
  rest = rest.subspan(1);
  return word;
}

bool take_if(WgslWords& rest, std::string_view word) {
  return !rest.empty() && rest[0] == word && !take_word(rest).empty();
}

WgslWords take_enclosed(WgslWords& rest, std::string_view open, std::string_view close) {
  if (!take_if(rest, open)) return {};
  const WgslWords inside = take_until(rest, close, false);
  take_word(rest);
  return inside;
}

WgslDeclaration take_attributes(WgslWords& rest) {
  WgslDeclaration declared;
  while (take_if(rest, "@")) {
    const std::string_view name = take_word(rest);
    const WgslWords inside = take_enclosed(rest, "(", ")");
    declared.attributes[name] = !inside.empty() && inside.back() == "," ? inside.first(inside.size() - 1) : inside;
  }
  return declared;
}

WgslDeclaration take_declaration(WgslWords& rest) {
  const WgslWords from = rest;
  WgslDeclaration declared = take_attributes(rest);
  const std::string_view keyword = declared.keyword = take_word(rest);
  if (keyword == "struct") {
    declared.name = take_word(rest);
    declared.body = take_enclosed(rest, "{", "}");
  } else if (keyword == "fn") {
    declared.name = take_word(rest);
    const WgslWords start = rest;
    take_until(rest, "{", false);
    take_enclosed(rest, "{", "}");
    declared.body = start.first(start.size() - rest.size());
  } else if (keyword != ";") {
    if (keyword == "var") declared.space = take_enclosed(rest, "<", ">");
    if (keyword == "var" || keyword == "const" || keyword == "override" || keyword == "alias")
      declared.name = take_word(rest);
    if (take_if(rest, ":")) declared.type = take_until(rest, "=;", false);
    take_if(rest, "=");
    declared.body = take_until(rest, ";", false);
    take_word(rest);
  }
  declared.all = from.first(from.size() - rest.size());
  return declared;
}

bool declares_a_local(std::string_view word) { return word == "var" || word == "let" || word == "const"; }

// Follows a function's scopes, since a parameter or a local may hide a name of the module.
class Scopes {
 public:
  // Whether the word at `at` is the use of a name that the function does not declare.
  bool is_outer_name(WgslWords words, std::size_t at) {
    const std::string_view word = words[at];
    const std::string_view before = at > 0 ? words[at - 1] : "";
    if (word == "{" || word == "for") open(word);
    if (word == "}") close();
    if (word == ";") scopes_.back().names.merge(pending_);  // `let n = n + 1;` still reads the outer one.
    if (declares_a_local(word)) is_declaring_ = true;
    if (!is_name(word) || before == "." || before == "@" || declares_a_local(word)) return false;
    if (scopes_.size() == 1 && at + 1 < words.size() && words[at + 1] == ":") {
      scopes_[0].names.insert(word);
      return false;
    }
    if (is_declaring_) {
      is_declaring_ = before == "<";  // var<function> x
      if (!is_declaring_) pending_.insert(word);
      return false;
    }
    return !hides(word);
  }

  [[nodiscard]] bool hides(std::string_view name) const {
    return std::ranges::any_of(scopes_, [&](const Scope& scope) { return scope.names.contains(name); });
  }

 private:
  struct Scope {
    bool is_loop_header = false;
    std::set<std::string_view> names;
  };

  void open(std::string_view word) { scopes_.push_back({word == "for"}); }

  void close() {
    if (scopes_.size() > 1) scopes_.pop_back();
    if (scopes_.back().is_loop_header) scopes_.pop_back();
  }

  std::vector<Scope> scopes_ = std::vector<Scope>(1);
  std::set<std::string_view> pending_;
  bool is_declaring_ = false;
};

}  // namespace

std::vector<WgslWords> items_of(WgslWords list) {
  std::vector<WgslWords> items;
  for (; !list.empty(); take_word(list)) items.push_back(take_until(list, ",", true));
  return items;
}

std::vector<WgslDeclaration> members_of(const WgslDeclaration& structure) {
  std::vector<WgslDeclaration> members;
  for (WgslWords item : items_of(structure.body)) {
    WgslDeclaration& member = members.emplace_back(take_attributes(item));
    member.name = take_word(item);
    if (take_if(item, ":")) member.type = item;
  }
  return members;
}

std::vector<WgslDeclaration> parameters_of(const WgslDeclaration& function) {
  WgslWords rest = function.body;
  return members_of({.body = take_enclosed(rest, "(", ")")});
}

std::string_view source_of(WgslWords words) {
  if (words.empty()) return {};
  const char* first = words[0].data();
  return {first, static_cast<std::size_t>(words.back().data() - first) + words.back().size()};
}

WgslModule::WgslModule(std::string_view code) : words_(wgsl_words(code)) {
  for (WgslWords rest = words_; !rest.empty();) declarations_.push_back(take_declaration(rest));
}

const WgslDeclaration* WgslModule::find(std::string_view name) const {
  const auto found = std::ranges::find(declarations_, name, &WgslDeclaration::name);
  return name.empty() || found == declarations_.end() ? nullptr : &*found;
}

const WgslDeclaration* WgslModule::find_struct(std::string_view name) const {
  const WgslDeclaration* found = find(name);
  for (std::size_t steps = declarations_.size(); steps > 0 && found != nullptr && found->keyword == "alias"; --steps)
    found = find(source_of(found->body));
  return found != nullptr && found->keyword == "struct" ? found : nullptr;
}

std::set<std::string> WgslModule::declared_names() const {
  std::set<std::string> names;
  for (const WgslDeclaration& each : declarations_) {
    names.insert(each.name);
    if (each.keyword != "fn" && each.keyword != "struct") continue;
    for (const WgslDeclaration& part : each.keyword == "fn" ? parameters_of(each) : members_of(each))
      names.insert(part.name);
    for (std::size_t at = 1; at < each.body.size(); ++at) {
      if (declares_a_local(each.body[at - 1])) names.emplace(each.body[at]);
    }
  }
  return names;
}

WgslModule::Uses WgslModule::uses_of(const WgslDeclaration& function) const {
  Uses uses;
  std::set<std::string_view> addressed;
  bool measures_a_pointer = false;
  for (std::vector<const WgslDeclaration*> waiting{&function}; !waiting.empty();) {
    const WgslDeclaration& declared = *waiting.back();
    waiting.pop_back();
    std::vector<WgslWords> parts{declared.type, declared.body};
    for (const auto& [name, words] : declared.attributes) parts.push_back(words);
    for (const WgslWords words : parts) {
      Scopes scopes;
      for (std::size_t at = 0; at < words.size(); ++at) {
        if (!scopes.is_outer_name(words, at)) continue;
        const WgslDeclaration* named = find(words[at]);
        if (uses.names.insert(words[at]).second && named != nullptr) waiting.push_back(named);
        if (at > 0 && words[at - 1] == "&") addressed.insert(words[at]);
        if (words[at] != "arrayLength") continue;
        WgslWords rest = words.subspan(at + 1);
        const WgslWords argument = take_enclosed(rest, "(", ")");
        const auto variable = std::ranges::find_if(argument, is_name);
        if (variable == argument.end()) continue;
        uses.measured.insert(*variable);
        uses.length_calls.push_back({*variable, source_of(words.subspan(at, words.size() - at - rest.size()))});
        measures_a_pointer = measures_a_pointer || scopes.hides(*variable);
      }
    }
  }
  if (measures_a_pointer) {
    uses.measured.merge(addressed);
    uses.length_calls.clear();
  }
  return uses;
}

}  // namespace scanbench
