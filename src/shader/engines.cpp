#include "shader/engines.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>
#include <utility>

#include "base/hash.h"
#include "shader/rewriter.h"

namespace scanbench {
namespace {

// What follows `#pragma`, split at spaces. Nothing for any other token.
Names pragma_words(const Token& token) {
  const std::vector<Token> words = words_of(token);
  if (words.size() < 2 || words[0].text != "pragma") return {};
  std::istringstream rest(without_comments(token.text.substr(words[1].text.data() - token.text.data())));
  Names all;
  for (std::string word; rest >> word;) {
    if (word != "\\") all.push_back(word);
  }
  return all;
}

// "compute" for `#[compute]`.
std::string_view section_of(const Token& token) {
  const std::vector<Token> words = words_of(token);
  return words.size() >= 3 && words[0].text == "[" && words[2].text == "]" ? words[1].text : "";
}

EngineVariant unity_kernel(const Names& words) {
  EngineVariant kernel{words[1]};
  for (std::size_t i = 2; i < words.size(); ++i) {
    const std::size_t equals = words[i].find('=');
    kernel.defines[words[i].substr(0, equals)] = equals == std::string::npos ? "1" : words[i].substr(equals + 1);
  }
  return kernel;
}

// As in `wide = "#define ITEMS 8\n#define WIDE";`.
EngineVariant godot_version(std::string_view name, std::string_view quoted) {
  std::string text(quoted.substr(1, quoted.size() - 2));
  for (std::size_t at = 0; (at = text.find("\\n", at)) != std::string::npos;) text.replace(at, 2, "\n");
  EngineVariant version{std::string(name)};
  for (const Token& line : tokens_of(text)) {
    const std::vector<Token> words = words_of(line);
    if (words.size() < 2 || words[0].text != "define") continue;
    const std::string_view rest = line.text.substr(words[1].text.data() - line.text.data());
    const bool has_parameters = rest.substr(words[1].text.size()).starts_with('(');
    const std::size_t end = has_parameters ? rest.find(')') + 1 : words[1].text.size();
    version.defines[std::string(rest.substr(0, end))] = trimmed(rest.substr(end));
  }
  return version;
}

bool is_for_the_engine(const Token& token) {
  const Names pragma = pragma_words(token);
  if (!pragma.empty()) {
    return pragma[0].starts_with("multi_compile") ||
           is_among(pragma[0], {"kernel", "use_dxc", "never_use_dxc", "require", "target", "only_renderers",
                                "exclude_renderers", "enable_d3d11_debug_symbols", "disable_fastmath"});
  }
  // Where Godot puts code of its own.
  const std::vector<Token> words = words_of(token);
  return token.text == "VERSION_DEFINES" ||
         (!words.empty() && is_among(words[0].text, {"VERSION_DEFINES", "GLOBALS", "MATERIAL_UNIFORMS", "CODE"}));
}

}  // namespace

std::vector<EngineVariant> engine_variants(const std::string& source) {
  const std::vector<Token> tokens = tokens_of(source);
  std::vector<EngineVariant> variants;
  std::string_view section;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (!section_of(tokens[i]).empty()) section = section_of(tokens[i]);
    if (section == "versions" && tokens[i].kind == Token::Kind::Quoted && i >= 2)
      variants.push_back(godot_version(tokens[i - 2].text, tokens[i].text));
    const Names pragma = pragma_words(tokens[i]);
    if (pragma.size() >= 2 && pragma[0] == "kernel") variants.push_back(unity_kernel(pragma));
  }
  return variants;
}

Names names_of_variants(const std::vector<EngineVariant>& variants) {
  Names names;
  for (const EngineVariant& variant : variants) names.push_back(variant.name);
  return names;
}

void add_engine_defines(const std::string& source, const std::string& variant,
                        std::map<std::string, std::string>& defines) {
  for (const EngineVariant& each : engine_variants(source)) {
    if (each.name == variant) defines.insert(each.defines.begin(), each.defines.end());
  }
  for (const Token& token : tokens_of(source)) {
    const Names words = pragma_words(token);
    if (words.size() < 2 || !words[0].starts_with("multi_compile")) continue;
    const bool is_chosen =
        std::any_of(words.begin() + 1, words.end(), [&](const auto& word) { return defines.contains(word); });
    if (!is_chosen && words[1].find_first_not_of('_') != std::string::npos) defines[words[1]] = "1";
  }
}

std::string without_engine_lines(std::string source) {
  const std::string guard = "SCANBENCH_ONCE_" + hash_text(source);
  Rewriter code(std::move(source));
  std::string ending;
  std::string_view section = "compute";
  for (std::size_t i = 0; i < code.size(); ++i) {
    const Token token = code.token(i);
    const std::string_view heading = section_of(token);
    if (!heading.empty()) section = heading;
    if (!heading.empty() || section != "compute" || is_for_the_engine(token)) code.replace(i, "");
    if (pragma_words(token) == Names{"once"} && ending.empty()) {
      code.replace(i, fmt::format("#ifndef {0}\n#define {0}\n#line {1}", guard, code.line(i) + 1));
      ending = "#endif\n";
    }
    if (token.text.starts_with("#include_with_pragmas"))
      code.replace(i, "#include" + std::string(token.text.substr(21)));
  }
  return code.text() + ending;
}

}  // namespace scanbench
