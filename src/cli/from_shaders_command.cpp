// `new --from-shaders`: a kernel folder around shaders that exist already.
#include <algorithm>

#include "base/error.h"
#include "base/text_file.h"
#include "cli/commands.h"
#include "cli/new_folder.h"
#include "kernel/catalog.h"
#include "kernel/lexer.h"
#include "kernel/sources.h"
#include "platform/streams.h"
#include "platform/system.h"
#include "problem/failure.h"
#include "shader/draft.h"

namespace scanbench {
namespace {

namespace fs = std::filesystem;

// NAME, or NAME(a, b).
bool is_macro_head(const std::string& text) {
  const std::size_t open = std::min(text.find('('), text.size());
  if (!is_identifier(text.substr(0, open))) return false;
  if (open == text.size() || text.substr(open) == "()") return true;
  return text.ends_with(')') && std::ranges::all_of(split(text.substr(open + 1, text.size() - open - 2), ','),
                                                    [](const auto& name) { return is_identifier(trimmed(name)); });
}

// As a compiler reads -D: the first = ends the name, and without one the value is 1.
Defines read_defines(const Names& given) {
  Defines defines;
  for (const auto& text : given) {
    const std::size_t equals = text.find('=');
    const std::string macro = trimmed(text.substr(0, equals));
    if (!is_macro_head(macro)) throw usage_error(R"(--define: "{}" is no name for a macro)", macro);
    defines[macro] = equals == std::string::npos ? "1" : trimmed(text.substr(equals + 1));
  }
  return defines;
}

fs::path whole_path(const fs::path& path) { return absolute(path).lexically_normal(); }

bool is_within(const fs::path& file, const fs::path& folder) {
  return file.root_name() == folder.root_name() && *file.lexically_relative(folder).begin() != "..";
}

// The shaders and their own includes; those of the tool are found from anywhere.
std::vector<fs::path> sources_of(const std::vector<ShaderFile>& shaders, const Folders& include_folders) {
  std::vector<fs::path> sources;
  for (const ShaderFile& shader : shaders) {
    for (const auto& file : with_includes(shader.path, include_folders)) {
      const auto is_in = [&](const fs::path& folder) { return is_within(whole_path(file), whole_path(folder)); };
      if (file == shader.path || !(is_in(kernels_folder() / "include") || is_in(resources_folder() / "engines")))
        sources.push_back(whole_path(file));
    }
  }
  return sources;
}

// Those that hold none of the sources would not be among the copies.
Folders folders_in_use(Folders folders, const std::vector<fs::path>& sources) {
  std::erase_if(folders, [&](const fs::path& folder) {
    return std::ranges::none_of(sources, [&](const fs::path& file) { return is_within(file, folder); });
  });
  return folders;
}

// It lies high enough for the copies to find each other by an engine's paths too.
fs::path common_folder(std::vector<fs::path> files, Folders folders) {
  for (const auto& file : files) {
    for (const auto& name :
         language_of(file) == Language::Binary ? Names() : included_names(read_source(file), false)) {
      if (const auto project = project_folder(file, name)) folders.push_back(*project);
    }
  }
  fs::path folder = files.at(0).parent_path();
  files.insert(files.end(), folders.begin(), folders.end());
  for (const auto& file : files) {
    if (file.root_name() != folder.root_name()) throw usage_error("the shaders must all be on one drive");
    while (!is_within(file, folder)) folder = folder.parent_path();
  }
  return folder;
}

}  // namespace

int new_from_shaders_command(const std::string& folder, const Names& shader_paths, const Names& macros,
                             const Names& include_paths) {
  const fs::path target = target_folder(folder);
  const Defines defines = read_defines(macros);
  Folders include_folders;
  for (const auto& path : include_paths) {
    if (!fs::is_directory(path)) throw usage_error("--include: there is no folder {}", path);
    include_folders.push_back(whole_path(fs::path(path) / "").parent_path());
  }
  std::vector<ShaderFile> shaders;
  for (const auto& path : shader_paths) {
    if (!is_dot_file(path)) shaders.push_back({whole_path(path)});
  }
  if (shaders.empty()) throw usage_error("--from-shaders needs a shader's file");

  // Shaders that are in the folder already stay where they are. Others are copied, each where its includes expect it.
  const bool in_place =
      std::ranges::all_of(shaders, [&](const auto& each) { return is_within(each.path, whole_path(target)); });
  if (in_place ? exists(target / kManifestName) || exists(target / "plan.lua") : !is_vacant(target))
    throw usage_error("{} exists already; choose another name", in_place ? "a kernel in " + folder : folder);
  const std::vector<fs::path> sources = sources_of(shaders, include_folders);
  include_folders = folders_in_use(include_folders, sources);
  const fs::path root = in_place ? whole_path(target) : common_folder(sources, include_folders);
  Names include_names;
  for (const auto& each : include_folders) include_names.push_back(each.lexically_relative(root).generic_string());
  for (ShaderFile& shader : shaders) shader.name = shader.path.lexically_relative(root).generic_string();

  FolderFiles files{{kManifestName, draft_manifest(defines, include_names)}};
  try {
    files["plan.lua"] = draft_plan(shaders, defines, include_folders);
  } catch (const Failure& failure) {
    const bool may_lack_macro =
        std::string_view(failure.what()).find("error:") != std::string::npos || failure.status == Status::Unsupported;
    throw usage_error(
        "{}{}", failure.what(),
        may_lack_macro ? "\nIf your build passes -D or -I, give each as --define NAME=VALUE or --include DIR." : "");
  }
  for (const auto& file : in_place ? std::vector<fs::path>() : sources)
    files[file.lexically_relative(root)] = read_file(file, kMaxSpirvBytes);
  write_files(target, files);
  print_text(fmt::format(
      "\nReplace each FILL_IN in plan.lua. In {}, say what the scan does: for now, inclusive sums of u32.\n",
      kManifestName));
  print_next_steps(folder, " --device cpu");
  return kPassed;
}

}  // namespace scanbench
