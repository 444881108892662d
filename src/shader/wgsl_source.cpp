#include "shader/wgsl_source.h"

#include <algorithm>
#include <cctype>
#include <deque>
#include <regex>
#include <set>
#include <utility>

#include "kernel/wgsl_imports.h"
#include "problem/failure.h"
#include "shader/compiler.h"
#include "shader/wgsl_module.h"

namespace scanbench {
namespace {

namespace fs = std::filesystem;

// `NAME`, or `NAME >= 3`, as Bevy has them.
bool holds(const std::vector<Token>& words, const WgslMacros& macros) {
  const auto value = [&](const Token& word) {
    std::string text(word.text);
    if (macros.contains(text)) text = macros.at(text);
    return text == "true" ? 1 : std::strtoll(text.c_str(), nullptr, 0);
  };
  if (words.size() == 2 && words[0].text != "if")
    return macros.contains(std::string(words[1].text)) == (words[0].text == "ifdef");
  if (words.size() == 2) return value(words[1]) != 0;
  if (words.size() == 4) {
    const auto a = value(words[1]);
    const auto b = value(words[3]);
    const std::map<std::string_view, bool> answers{{"==", a == b}, {"!=", a != b}, {"<", a < b},
                                                   {"<=", a <= b}, {">", a > b},   {">=", a >= b}};
    if (answers.contains(words[2].text)) return answers.at(words[2].text);
  }
  throw Failure(Status::CompileError, "a condition must be a name, or one comparison such as ROWS >= 4");
}

class Conditions {
 public:
  // Whether the directive is one of theirs.
  bool follow(std::vector<Token> words, const WgslMacros& macros) {
    const std::string_view first = words[0].text;
    if (first == "if" || first == "ifdef" || first == "ifndef") {
      open_.push_back(!are_met() ? State::Done : holds(words, macros) ? State::Taken : State::Waiting);
      return true;
    }
    if (first != "else" && first != "elif" && first != "endif") return false;
    if (open_.empty()) throw Failure(Status::CompileError, "#{} has no #if", first);
    if (first == "endif") {
      open_.pop_back();
    } else if (open_.back() != State::Waiting) {
      open_.back() = State::Done;
    } else {
      if (first == "elif") words[0].text = "if";
      if (first == "else") words.erase(words.begin());  // Bevy writes `#else ifdef`.
      if (words.empty() || holds(words, macros)) open_.back() = State::Taken;
    }
    return true;
  }

  [[nodiscard]] bool are_met() const { return open_.empty() || open_.back() == State::Taken; }
  [[nodiscard]] bool are_closed() const { return open_.empty(); }

 private:
  enum class State { Waiting, Taken, Done };
  std::vector<State> open_;
};

// The order of declarations does not count in WGSL, so what a file imports simply follows, once.
class Joiner {
 public:
  Joiner(const SourcePlaces& places, WgslMacros& macros) : places_(places), macros_(macros) {}

  WgslSource join(const std::vector<SourcePart>& parts) {
    for (const SourcePart& part : parts) {
      if (part.file.empty()) {
        add_text("the plan's text", places_.folder / "plan", part.text + '\n');
      } else {
        add_file(places_.folder / part.file);
      }
    }
    for (; !imported_.empty(); imported_.pop_front()) add_file(imported_.front());
    if (has_imports_) source_.code = std::regex_replace(source_.code, std::regex(R"(\w+::)"), "");
    return std::move(source_);
  }

 private:
  void add_file(const fs::path& file) {
    const fs::path from_kernel = absolute(file).lexically_normal().lexically_proximate(absolute(places_.folder));
    const std::string name = shown_name(places_.folder, from_kernel.generic_string());
    std::error_code ignored;
    if (!is_regular_file(file, ignored)) throw Failure(Status::CompileError, "{}: there is no such file", name);
    if (seen_.insert(weakly_canonical(file, ignored)).second)
      add_text(name, file, about_file(name, [&] { return read_source(file); }));
  }

  // Each directive, and each line that is left out, leaves an empty line.
  void add_text(const std::string& name, const fs::path& file, const std::string& text) {
    source_.parts[static_cast<std::size_t>(std::ranges::count(source_.code, '\n')) + 1] = name;
    const std::string code = with_blank_comments(text);
    Conditions conditions;
    std::size_t number = 1;
    for (std::string_view rest = code; !rest.empty();) {
      std::string_view line = rest.substr(0, rest.find('\n'));
      const std::string directive = trimmed(line);
      const std::vector<Token> words =
          directive.starts_with('#') ? words_of({Token::Kind::Directive, directive}) : std::vector<Token>();
      if (!words.empty() && words[0].text == "import") line = import_statement(rest);
      const bool is_followed = !words.empty() && about_file(fmt::format("{}:{}", name, number), [&] {
        return conditions.follow(words, macros_) || !conditions.are_met() || follow(words, line, file);
      });
      const auto lines = static_cast<std::size_t>(std::ranges::count(line, '\n')) + 1;
      source_.code.append(is_followed || !conditions.are_met() ? "" : line).append(lines, '\n');
      number += lines;
      rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    }
    if (!conditions.are_closed()) throw Failure(Status::CompileError, "{}: an #if has no #endif", name);
  }

  // Whether the directive is known.
  bool follow(const std::vector<Token>& words, std::string_view line, const fs::path& file) {
    if (words[0].text == "define" && words.size() > 1) {
      const std::string name(words[1].text);
      const std::string value = trimmed(line.substr(line.find(name, line.find("define") + 6) + name.size()));
      macros_[name] = value.empty() ? "true" : value;
    } else if (words[0].text == "import") {
      has_imports_ = true;
      for (const WgslImport& each : resolve_import(file, line, places_.include_folders)) add_import(each);
    } else if (words[0].text == "include") {
      const std::string name = included_name({Token::Kind::Directive, line.substr(line.find('#'))});
      add_import({name, name.empty() ? std::nullopt : find_include(file, name, places_.include_folders)});
    } else {
      return words[0].text == "define_import_path";
    }
    return true;
  }

  void add_import(const WgslImport& wanted) {
    if (!wanted.file)
      throw Failure(Status::CompileError, R"(there is no file for {}; is its folder among the "include_folders"?)",
                    wanted.path);
    imported_.push_back(*wanted.file);
  }

  const SourcePlaces& places_;
  WgslMacros& macros_;
  WgslSource source_;
  std::set<fs::path> seen_;
  std::deque<fs::path> imported_;
  bool has_imports_ = false;
};

// Where a name stands in a hole of a template, this widens [begin, end) to the whole hole.
bool take_hole(const std::string& code, std::size_t& begin, std::size_t& end) {
  for (const auto& [open, close] : std::initializer_list<std::pair<std::string_view, std::string_view>>{
           {"${", "}"}, {"#{", "}"}, {"{{", "}}"}, {"{", "}"}, {"#", ""}}) {
    const std::string_view before =
        std::string_view(code).substr(0, begin == 0 ? 0 : code.find_last_not_of(' ', begin - 1) + 1);
    const std::size_t after = close.empty() ? end : std::min(code.find_first_not_of(' ', end), code.size());
    if (!before.ends_with(open) || code.compare(after, close.size(), close) != 0) continue;
    begin = before.size() - open.size();
    end = after + close.size();
    return true;
  }
  return false;
}

// A hole is always filled. A bare name is replaced unless the module declares it somewhere.
std::string with_macros_replaced(const std::string& code, const WgslMacros& macros, const std::set<std::string>& kept,
                                 bool in_holes) {
  const auto is_in_name = [&](std::size_t at) {
    return at < code.size() && (std::isalnum(static_cast<unsigned char>(code[at])) != 0 || code[at] == '_');
  };
  std::string replaced;
  std::size_t done = 0;
  for (std::size_t begin = 0, end = 0; begin < code.size(); begin = std::max(end, begin + 1)) {
    for (end = begin; is_in_name(end);) ++end;
    const auto macro = macros.find(code.substr(begin, end - begin));
    if (macro == macros.end() || kept.contains(macro->first)) continue;
    if (in_holes ? !take_hole(code, begin, end) || begin < done : begin > 0 && code[begin - 1] == '.') continue;
    replaced.append(code, done, begin - done).append(macro->second);
    done = end;
  }
  return replaced.append(code, done);
}

}  // namespace

std::string WgslSource::with_places(const std::string& message) const {
  static const std::regex place(R"((?:wgsl|\B):(\d{1,9})(:\d+))");
  std::string placed;
  std::string rest = message;
  for (std::smatch found; std::regex_search(rest, found, place); rest = found.suffix()) {
    const std::size_t line = std::max<std::size_t>(std::stoul(found[1]), 1);
    const auto& [first, name] = *std::prev(parts.upper_bound(line));
    placed += fmt::format("{}{}:{}{}", found.prefix().str(), name, line - first + 1, found[2].str());
  }
  return placed + rest;
}

WgslSource join_wgsl(const SourcePlaces& places, const Shader& shader, WgslMacros macros) {
  WgslSource source =
      Joiner(places, macros).join(shader.parts.empty() ? std::vector<SourcePart>{{shader.name}} : shader.parts);
  source.code = with_macros_replaced(source.code, macros, {}, true);
  const std::set<std::string> declared = WgslModule(source.code).declared_names();
  source.code = with_macros_replaced(source.code, macros, declared, false);
  return source;
}

}  // namespace scanbench
