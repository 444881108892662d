#include "kernel/wgsl_imports.h"

#include <algorithm>
#include <map>

#include "base/error.h"
#include "kernel/sources.h"

namespace scanbench {
namespace {

namespace fs = std::filesystem;

// `a::{b, c::d as e}` gives a::b and a::c::d.
std::vector<Names> import_paths(std::string_view statement) {
  const std::vector<Token> tokens = tokens_of(statement.substr(statement.find("import") + 6));
  std::vector<Names> paths;
  std::vector<Names> prefixes(1);
  bool continues = false;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const std::string text(tokens[i].text);
    if (text == "{" && continues && !paths.empty()) {
      prefixes.push_back(paths.back());
      paths.pop_back();
    } else if (text == "}" && prefixes.size() > 1) {
      prefixes.pop_back();
    } else if (text == "as") {
      ++i;
    } else if (tokens[i].kind != Token::Kind::Sign) {
      if (!continues || paths.empty()) paths.push_back(prefixes.back());
      paths.back().push_back(text);
    }
    continues = text == "::";
  }
  return paths;
}

std::string declared_path(const fs::path& file) {
  try {
    const std::string source = with_blank_comments(read_source(file));
    for (const Token& token : tokens_of(source)) {
      const std::vector<Token> words = words_of(token);
      if (words.size() > 1 && words[0].text == "define_import_path")
        return trimmed(token.text.substr(words[1].text.data() - token.text.data()));
    }
  } catch (const Error&) {
    return {};  // It may have nothing to do with the scan.
  }
  return {};
}

// By the path that each declares, or else by its stem. Those of earlier folders come first.
std::map<std::string, fs::path> modules_in(const Folders& folders) {
  std::map<std::string, fs::path> modules;
  for (const fs::path& folder : folders) {
    std::vector<fs::path> files;
    std::error_code ignored;
    for (const auto& entry :
         fs::recursive_directory_iterator(folder, fs::directory_options::skip_permission_denied, ignored)) {
      if (language_of(entry.path()) == Language::Wgsl && !is_dot_file(entry.path())) files.push_back(entry.path());
    }
    std::ranges::sort(files);
    for (const fs::path& file : files) {
      const std::string declared = declared_path(file);
      modules.emplace(declared.empty() ? file.stem().string() : declared, file);
    }
  }
  return modules;
}

// The path's end may name an item of the module.
std::optional<fs::path> find_module(const std::map<std::string, fs::path>& modules, const Names& path) {
  for (Names prefix = path; !prefix.empty(); prefix.pop_back()) {
    if (const auto found = modules.find(joined(prefix, "::")); found != modules.end()) return found->second;
  }
  for (Names prefix = path; !prefix.empty(); prefix.pop_back()) {
    std::erase(prefix.back(), '"');
    const std::string stem = fs::path(prefix.back()).stem().string();
    if (const auto found = modules.find(stem); found != modules.end()) return found->second;
  }
  return std::nullopt;
}

void blank_out(std::string& source, std::string_view letter, char last) {
  for (std::size_t at = source.find(letter); at != std::string::npos; at = source.find(letter, at))
    source.replace(at, letter.size(), std::string(letter.size() - 1, ' ') + last);
}

}  // namespace

std::string with_blank_comments(std::string source) {
  for (const std::string_view end : {"\v", "\f", "\u0085", "\u2028", "\u2029"}) blank_out(source, end, '\n');
  for (const std::string_view mark : {"\u200E", "\u200F"}) blank_out(source, mark, ' ');
  for (std::size_t at = 0; at < source.size(); ++at) {
    std::size_t end = at;
    if (source.compare(at, 2, "//") == 0) end = std::min(source.find('\n', at), source.size());
    if (source.compare(at, 2, "/*") == 0) {
      end += 2;
      for (int depth = 1; depth > 0;) {
        if (end >= source.size()) return source;  // The compiler will say that it is never closed.
        const int change = source.compare(end, 2, "/*") == 0 ? 1 : source.compare(end, 2, "*/") == 0 ? -1 : 0;
        depth += change;
        end += change != 0 ? 2 : 1;
      }
    }
    for (std::size_t i = at; i < end; ++i) source[i] = source[i] == '\n' ? '\n' : ' ';
  }
  return source;
}

std::string_view import_statement(std::string_view rest) {
  std::size_t end = 0;
  for (int depth = 0; end < rest.size() && (rest[end] != '\n' || depth > 0); ++end)
    depth += rest[end] == '{' ? 1 : rest[end] == '}' ? -1 : 0;
  return rest.substr(0, end);
}

std::vector<WgslImport> resolve_import(const fs::path& importer, std::string_view statement,
                                       const Folders& include_folders) {
  Folders folders{absolute(importer).parent_path()};
  folders.insert(folders.end(), include_folders.begin(), include_folders.end());
  const auto modules = modules_in(folders);
  std::vector<WgslImport> imports;
  for (const Names& path : import_paths(statement)) imports.push_back({joined(path, "::"), find_module(modules, path)});
  return imports;
}

std::vector<fs::path> wgsl_imports(const fs::path& file, const std::string& source, const Folders& include_folders) {
  const std::string code = with_blank_comments(source);
  std::vector<fs::path> files;
  for (const Token& token : tokens_of(code)) {
    const std::vector<Token> words = words_of(token);
    if (words.empty() || words[0].text != "import") continue;
    const std::string_view rest = std::string_view(code).substr(token.text.data() - code.data());
    for (const WgslImport& each : resolve_import(file, import_statement(rest), include_folders)) {
      if (each.file) files.push_back(*each.file);
    }
  }
  return files;
}

}  // namespace scanbench
