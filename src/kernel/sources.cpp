#include "kernel/sources.h"

#include <algorithm>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "base/hash.h"
#include "base/json.h"
#include "base/text_file.h"
#include "kernel/assumes_json.h"
#include "kernel/wgsl_imports.h"
#include "problem/problem.h"

namespace scanbench {
namespace {

namespace fs = std::filesystem;

const std::vector<std::pair<std::string, Language>> kEndings{
    {".comp", Language::Glsl},    {".glsl", Language::Glsl}, {".cs", Language::Glsl},     {".csh", Language::Glsl},
    {".shader", Language::Glsl},  {".hlsl", Language::Hlsl}, {".hlsli", Language::Hlsl},  {".fx", Language::Hlsl},
    {".compute", Language::Hlsl}, {".usf", Language::Hlsl},  {".slang", Language::Slang}, {".wgsl", Language::Wgsl},
    {".spv", Language::Binary}};

void replace_all(std::string& text, std::string_view from, std::string_view to) {
  if (text.find(from) == std::string::npos) return;
  std::string replaced;
  std::size_t done = 0;
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, done)) {
    replaced.append(text, done, at - done).append(to);
    done = at + from.size();
  }
  text = replaced.append(text, done);
}

std::string contents_of(const fs::path& file) {
  try {
    return language_of(file) == Language::Binary ? read_file(file, kMaxSpirvBytes) : read_source(file);
  } catch (const Error&) {
    return "unreadable";  // Compiling says why, and it costs only the cases that need the file.
  }
}

// In the order of first use, which does not depend on where the folder lies.
class SourceList {
 public:
  explicit SourceList(Folders include_folders) : include_folders_(std::move(include_folders)) {}

  void add(const fs::path& shader) { add(shader, shader); }

  // DXC and Slang also look beside the shader itself, for what its includes and modules ask for.
  void add(const fs::path& file, const fs::path& shader) {
    std::error_code ignored;
    if (!seen_.insert(weakly_canonical(file, ignored)).second) return;
    files.push_back(file);
    if (language_of(file) == Language::Binary) return;
    if (language_of(file) == Language::Wgsl) {
      for (const auto& imported : wgsl_imports(file, contents_of(file), include_folders_)) add(imported, shader);
    }
    for (const auto& name : included_names(contents_of(file), file.extension().string().starts_with(".slang"))) {
      auto included = find_include(file, name, include_folders_);
      if (!included) included = find_include(shader, name);
      if (included) add(*included, shader);
    }
  }

  std::vector<fs::path> files;

 private:
  Folders include_folders_;
  std::set<fs::path> seen_;
};

// Which shaders a plan runs depends on the case. So this takes every one that it names; and, where a name may be put
// together from parts, all in that folder.
std::set<fs::path> shaders_of_plan(const fs::path& home, const std::string& file) {
  const std::string plan = contents_of(home / file);
  std::set<fs::path> shaders;
  std::set<fs::path> folders;
  std::error_code ignored;
  for (const auto& line : split(plan, '\n')) {
    for (const char quote : {'"', '\''}) {
      const Names parts = split(line, quote);
      for (std::size_t i = 1; i < parts.size(); i += 2) {
        const bool names_a_shader = language_of("x" + parts[i]).has_value();
        if (names_a_shader && is_regular_file(home / parts[i], ignored)) {
          shaders.insert(parts[i]);
        } else if (names_a_shader || parts[i].find('/') != std::string::npos) {
          folders.insert(fs::path(parts[i]).parent_path());
        }
      }
    }
  }
  if (shaders.empty()) folders.insert(fs::path());
  for (const auto& folder : folders) {
    for (const auto& entry : fs::directory_iterator(home / folder, ignored)) {
      if (language_of(entry.path()) && !is_dot_file(entry.path())) shaders.insert(folder / entry.path().filename());
    }
  }
  return shaders;
}

// Each contract's part of a kernel's identity: its keys go into `meaning`, and its files into `sources`. The bindings
// name every field, so that a new one cannot be left out.
void add_identity(const Kernel& kernel, const Scheduled& scheduled, Json& meaning, SourceList& sources) {
  const auto& [schedule, passes, workgroup, keeps_state, any_count, separate_partials, safe_in_place, needs_addresses] =
      scheduled;
  meaning.push_back({name_of(schedule), keeps_state, any_count, separate_partials, safe_in_place, needs_addresses});
  const auto add = [&](const std::string& file) {
    meaning.push_back(fs::path(file).lexically_normal().generic_string());
    sources.add(kernel.folder / file);
  };
  for (const auto& [slot, file] : passes) add(file);
  if (!workgroup.empty()) add(workgroup);
}

void add_identity(const Kernel& kernel, const Planned& planned, Json& meaning, SourceList& sources) {
  const auto& [plan, include_folders, family, webgpu_limits] =
      planned;  // The folders count through the files that they supply.
  meaning.push_back(family);
  if (!webgpu_limits.empty()) meaning.push_back(webgpu_limits);
  sources.files.push_back(kernel.folder / plan);
  for (const auto& file : shaders_of_plan(kernel.folder, plan)) sources.add(kernel.folder / file);
}

// The paths, without an ending, that the words of an import may mean: `from a.b import c` gives a, a/b, c and a/b/c.
std::vector<fs::path> imported_paths(const Names& words) {
  std::vector<fs::path> paths;
  for (const std::string& word : words) {
    for (const std::string& name : {word, words[1] + "." + word}) {
      fs::path path;
      for (const std::string& part : split(name, '.')) paths.push_back(path /= part);
    }
  }
  return paths;
}

// A Python file, and the modules that it imports from its own folder or from the kernel's `home`.
void add_modules(const fs::path& file, const fs::path& home, SourceList& sources) {
  std::error_code ignored;
  if (!is_regular_file(file, ignored) || std::ranges::count(sources.files, file) > 0) return;
  sources.files.push_back(file);
  for (const std::string& line : split(contents_of(file), '\n')) {
    const Names words = split(joined(split(line, ','), " "), ' ');
    if (words.size() < 2 || (words[0] != "import" && words[0] != "from")) continue;
    for (const fs::path& path : imported_paths(words)) {
      for (const fs::path& module : {home / path, file.parent_path() / path}) {
        add_modules(module.string() + ".py", home, sources);
        add_modules(module / "__init__.py", home, sources);
      }
    }
  }
}

void add_identity(const Kernel& kernel, const Function& function, Json& meaning, SourceList& sources) {
  const auto& [source, runner, include_folders, compiler_flags, family, takes_any_kind, is_bare] = function;
  meaning.push_back({runner, compiler_flags, family, takes_any_kind});
  if (function.is_python()) return add_modules(kernel.folder / source, (kernel.folder / source).parent_path(), sources);
  sources.add(kernel.folder / source);
}

void add_identity(const Kernel& /*kernel*/, const Native& /*native*/, Json& /*meaning*/, SourceList& /*sources*/) {}

template <typename Enum>
Names names_of_claims(const std::vector<Enum>& claims) {
  Names names;
  for (const Enum claim : claims) names.push_back(name_of(claim));
  return names;
}

}  // namespace

bool is_dot_file(const fs::path& path) { return path.filename().string().starts_with('.'); }

std::optional<Language> language_of(const fs::path& file) {
  const std::string extension = folded(file.extension().string());
  for (const auto& [ending, language] : kEndings) {
    if (extension == ending) return language;
  }
  return std::nullopt;
}

Names shader_endings() {
  Names endings;
  for (const auto& [ending, language] : kEndings) endings.push_back(ending);
  return endings;
}

bool dispatches_wgsl(const Kernel& kernel) {
  if (kernel.planned() == nullptr) return false;
  std::string code;
  const std::string plan = folded(contents_of(kernel.folder / kernel.planned()->plan));
  // A plan for SPIR-V may name its source in a comment.
  for (std::size_t at = 0; at < plan.size();) {
    const std::size_t comment = std::min(plan.find("--", at), plan.size());
    code += plan.substr(at, comment - at);
    at = plan.find(plan.compare(comment, 4, "--[[") == 0 ? "]]" : "\n", comment);
  }
  return code.find(".wgsl\"") != std::string::npos || code.find(".wgsl'") != std::string::npos;
}

std::string shown_name(const fs::path& folder, const std::string& file) {
  const fs::path own = (absolute(folder) / "").lexically_normal().parent_path().filename();
  return (own / file).lexically_normal().generic_string();
}

SourcePlaces places_of(const Kernel& kernel) {
  SourcePlaces places{kernel.folder, {}};
  const Names names = kernel.planned() != nullptr    ? kernel.planned()->include_folders
                      : kernel.function() != nullptr ? kernel.function()->include_folders
                                                     : Names();
  for (const auto& name : names) places.include_folders.push_back(kernel.folder / name);
  return places;
}

std::vector<fs::path> with_includes(const fs::path& shader, const Folders& include_folders) {
  SourceList sources(include_folders);
  sources.add(shader);
  return sources.files;
}

std::string read_source(const fs::path& path) {
  std::string text = read_text(path, kMaxConfigBytes);
  std::ranges::replace(text, '\r', '\n');  // Those that are left end a line by themselves.
  for (const char* space : {"\u00A0", "\u2002", "\u2003", "\u2004", "\u2005", "\u2006", "\u2007", "\u2008", "\u2009",
                            "\u200A", "\u202F", "\u3000"}) {
    replace_all(text, space, " ");
  }
  for (const char* invisible : {"\u200B", "\u2060", "\uFEFF"}) replace_all(text, invisible, "");
  text.erase(text.find_last_not_of('\n') + 1);
  return text + '\n';
}

std::string source_hash(const Kernel& kernel, const Names& includes) {
  // The name, the folder, the description and needs_subgroups change no run.
  const auto& [name, folder, description, parameters, defaults, stress, needs_subgroups, needs_forward_progress, types,
               ops, modes, assumes, contract] = kernel;
  Json meaning = {needs_forward_progress, names_of_claims(types), names_of_claims(ops), names_of_claims(modes), stress,
                  assumes_json(assumes)};
  for (const Parameter& parameter : parameters) meaning.push_back({parameter.name, parameter.values});
  Folders folders = places_of(kernel).include_folders;
  if (kernel.function() != nullptr) folders.insert(folders.end(), includes.begin(), includes.end());
  SourceList sources(folders);
  if (!defaults.empty()) sources.files.push_back(folder / defaults);
  std::visit([&](const auto& each) { add_identity(kernel, each, meaning, sources); }, contract);
  std::string text = dump_json(meaning);
  for (const auto& file : sources.files) text += hash_text(contents_of(file));
  return hash_text(text);
}

}  // namespace scanbench
