#include "kernel/includes.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "kernel/catalog.h"
#include "platform/system.h"

namespace scanbench {
namespace {

namespace fs = std::filesystem;

bool is_a_file(const fs::path& path) {
  std::error_code ignored;
  return is_regular_file(path, ignored);
}

// `import a.b_c;` is in a/b_c.slang or a/b-c.slang.
Names module_files(const std::vector<Token>& tokens, std::size_t first) {
  std::string name;
  for (std::size_t i = first; i < tokens.size() && tokens[i].text != ";"; ++i)
    name += tokens[i].text == "." ? "/" : tokens[i].text;
  std::erase(name, '"');
  if (!name.ends_with(".slang")) name += ".slang";
  std::string hyphenated = name;
  std::ranges::replace(hyphenated, '_', '-');
  return {name, hyphenated};
}

bool is_engines_own(const std::string& name) {
  return name.starts_with("/Engine/") || name.starts_with("Packages/com.unity.");
}

// Godot, Unreal and Unity have paths from the top of a project, a plugin or a package. We are not told where that is,
// so this gives the path, and then the same with more and more of its first folders left out.
std::vector<fs::path> project_paths(const std::string& name) {
  const bool is_godots = name.starts_with("res://");
  if (!is_godots && !name.starts_with('/') && !name.starts_with("Assets/") && !name.starts_with("Packages/")) return {};
  std::vector<fs::path> paths;
  for (Names parts = split(name.substr(is_godots ? 6 : 0), '/'); !parts.empty(); parts.erase(parts.begin())) {
    if (!parts[0].empty()) paths.emplace_back(joined(parts, "/"));
  }
  return paths;
}

// A folder at or above the includer, and the path from there.
std::optional<std::pair<fs::path, fs::path>> find_in_project(const fs::path& includer, const std::string& name) {
  for (const fs::path& path : project_paths(name)) {
    for (fs::path folder = absolute(includer).lexically_normal(); folder.has_relative_path();) {
      folder = folder.parent_path();
      if (is_a_file(folder / path)) return std::pair(folder, path);
    }
    if (is_engines_own(name)) break;  // The author's Common.ush is not the engine's.
  }
  return std::nullopt;
}

std::optional<fs::path> stand_in_for(const std::string& name) {
  const std::string file = fs::path(name).filename().string();
  const fs::path folder = resources_folder() / "engines";
  if (is_engines_own(name) && (file == "Platform.ush" || file == "Common.ush")) return folder / "unreal.ush";
  if ((is_engines_own(name) && file == "Common.hlsl") || name == "UnityCG.cginc" || name == "HLSLSupport.cginc")
    return folder / "unity.hlsl";
  return std::nullopt;
}

}  // namespace

std::string included_name(const Token& token) {
  const std::vector<Token> words = words_of(token);
  if (words.size() < 2 || (words[0].text != "include" && words[0].text != "include_with_pragmas")) return {};
  const std::string_view rest = token.text.substr(words[1].text.data() - token.text.data());
  return std::string(rest[0] == '"' || rest[0] == '<' ? rest.substr(1, rest.find_first_of("\">", 1) - 1) : "");
}

Names included_names(const std::string& source, bool is_slang) {
  const std::vector<Token> tokens = tokens_of(source);
  Names names;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    names.push_back(included_name(tokens[i]));
    if (is_slang && (tokens[i].text == "import" || tokens[i].text == "__include"))
      std::ranges::copy(module_files(tokens, i + 1), std::back_inserter(names));
  }
  std::erase(names, "");
  return names;
}

std::optional<fs::path> find_include(const fs::path& includer, std::string name, const Folders& include_folders) {
  std::ranges::replace(name, '\\', '/');
  Folders folders{includer.parent_path()};
  folders.insert(folders.end(), include_folders.begin(), include_folders.end());
  folders.push_back(kernels_folder() / "include");
  std::error_code ignored;
  for (const fs::path& folder : folders) {
    if (exists(folder / name, ignored)) return folder / name;
  }
  for (const fs::path& path : project_paths(name)) {
    for (const fs::path& folder : include_folders) {
      if (is_a_file(folder / path) && (path.has_parent_path() || !is_engines_own(name))) return folder / path;
    }
  }
  if (const auto found = find_in_project(includer, name)) return found->first / found->second;
  return stand_in_for(name);
}

std::optional<fs::path> project_folder(const fs::path& includer, const std::string& name) {
  const auto found = find_in_project(includer, name);
  return found ? std::optional(found->first) : std::nullopt;
}

}  // namespace scanbench
