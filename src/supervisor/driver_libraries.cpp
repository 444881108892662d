#include "supervisor/driver_libraries.h"

#include <filesystem>
#include <set>

#include "base/json.h"

namespace scanbench {
namespace {

namespace fs = std::filesystem;

// The loader's own order of choice.
std::set<fs::path> manifests_in(Environment variables) {
  const std::string list = variables[variables.contains("VK_DRIVER_FILES") ? "VK_DRIVER_FILES" : "VK_ICD_FILENAMES"];
  std::set<fs::path> manifests;
  for (const std::string& file : split(list, fs::path::preferred_separator == '/' ? ':' : ';')) {
    std::error_code ignored;
    if (is_regular_file(fs::path(file), ignored)) manifests.insert(fs::canonical(file));
  }
  return manifests;
}

// Where the loader finds it. A bare name is looked for on the system's path of libraries.
std::string library_of(const fs::path& manifest, Environment variables) {
  const auto read = [](const Json& json) { return json.at("ICD").at("library_path").get<std::string>(); };
  try {
    const fs::path library = read_json_file(manifest, kMaxConfigBytes, read);
    if (library.has_parent_path()) return weakly_canonical(manifest.parent_path() / library).string();
    return library.string() + (variables["LD_LIBRARY_PATH"].empty() ? "" : " in " + variables["LD_LIBRARY_PATH"]);
  } catch (const std::runtime_error&) {
    return manifest.string();  // The loader will say what is wrong with it.
  }
}

std::set<std::string> libraries_in(const Environment& variables) {
  std::set<std::string> libraries;
  for (const fs::path& manifest : manifests_in(variables)) libraries.insert(library_of(manifest, variables));
  return libraries;
}

}  // namespace

void require_different_drivers(const Environment& a, const Environment& b) {
  if (manifests_in(a) == manifests_in(b) || libraries_in(a) != libraries_in(b)) return;
  throw usage_error(
      "the manifests of both sides name {}, so they run the same driver; correct \"library_path\" in one of them, or "
      "add --force",
      *libraries_in(a).begin());
}

}  // namespace scanbench
