#include "supervisor/worker_environment.h"

#include "base/hash.h"
#include "base/names.h"
#include "results/privacy.h"

namespace scanbench {
namespace {

const Names kCacheFolders{"MESA_SHADER_CACHE_DIR", "__GL_SHADER_DISK_CACHE_PATH", "AMD_VK_PIPELINE_CACHE_PATH"};

}  // namespace

Environment worker_environment(Environment chosen) {
  Environment inherited = own_environment();
  if (chosen.contains("VK_ICD_FILENAMES")) inherited.erase("VK_DRIVER_FILES");  // The loader would prefer it.
  chosen.merge(inherited);
  // Google Benchmark takes its options from these as it loads, before any code of ours can say otherwise.
  std::erase_if(chosen, [](const auto& each) { return each.first.starts_with("BENCHMARK_") || each.first == "V"; });
  return chosen;
}

Environment with_own_shader_cache(Environment environment, const Environment& chosen) {
  Names settings;
  for (const auto& [name, value] : environment) {
    if (name == "LP_NUM_THREADS") continue;  // It changes no code.
    if ((is_driver_setting(name) || chosen.contains(name)) && !find_name(name, kCacheFolders))
      settings.insert(settings.end(), {name, value});
  }
  const auto folder = cache_folder() / "drivers" / hash_text(joined(settings, "\n"));
  std::error_code refused;
  if (!cache_folder().empty()) create_directories(folder, refused);
  if (!refused)
    permissions(cache_folder(), std::filesystem::perms::owner_all, refused);  // It holds the user's shaders.
  if (refused) {
    environment["MESA_SHADER_CACHE_DISABLE"] = "true";
    environment["__GL_SHADER_DISK_CACHE"] = environment["AMD_VK_USE_PIPELINE_CACHE"] = "0";
    return environment;
  }
  for (const std::string& name : kCacheFolders) environment[name] = folder.string();
  environment.emplace("MESA_SHADER_CACHE_MAX_SIZE", "256M");
  return environment;
}

}  // namespace scanbench
