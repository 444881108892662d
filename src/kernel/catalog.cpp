#include "kernel/catalog.h"

#include <algorithm>
#include <iterator>

#include "base/error.h"
#include "base/quoting.h"
#include "kernel/sources.h"
#include "platform/system.h"

namespace scanbench {
namespace {

std::vector<Kernel> load_built_ins() {
  if (!is_directory(kernels_folder())) {
    throw Error(kNothingRan, fmt::format("the kernels are missing from {}; keep bin/ and share/ together, or reinstall",
                                         kernels_folder().string()));
  }
  std::vector<Kernel> kernels;
  for (const auto& entry : std::filesystem::directory_iterator(kernels_folder())) {
    if (!is_dot_file(entry.path()) && exists(entry.path() / kManifestName))
      kernels.push_back(load_kernel(entry.path()));
  }
  std::ranges::sort(kernels, {}, [](const Kernel& kernel) { return std::pair(is_baseline(kernel.name), kernel.name); });
  kernels.push_back({.name = kCpuBaseline, .description = "Baseline: the standard library's scan on one core"});
  return kernels;
}

Names built_in_names() {
  Names names;
  for (const auto& kernel : built_in_kernels()) names.push_back(kernel.name);
  return names;
}

// A built-in kernel with a plan needs wgpu, which is optional.
bool is_among_all(std::string_view name) {
  return !is_baseline(name) && built_in_kernel(std::string(name)).scheduled() != nullptr;
}

std::vector<Kernel> built_ins_with(bool (*has_name)(std::string_view)) {
  std::vector<Kernel> kernels;
  std::ranges::copy_if(built_in_kernels(), std::back_inserter(kernels), has_name, &Kernel::name);
  return kernels;
}

// Says what to do with a path that is no kernel yet.
void require_kernel_at(const std::filesystem::path& path) {
  std::error_code ignored;
  if (holds_function(path) || status(path / kManifestName, ignored).type() != std::filesystem::file_type::not_found)
    return;
  if (!exists(path, ignored)) throw usage_error(R"(there is no file or folder "{}")", path.string());
  if (language_of(path) && !is_directory(path, ignored)) {
    throw usage_error("{} is a shader, and needs a plan that says how to dispatch it. To draft one: {}", path.string(),
                      shell_command({"scanbench", "new", "my-scan", "--from-shaders", path.string()}));
  }
  throw usage_error("{} is neither a folder with a {} nor a .py, .cu or .cpp file; see scanbench new --help",
                    path.string(), kManifestName);
}

}  // namespace

Names reserved_names() {
  Names names = built_in_names();
  names.insert(names.end(), {"all", "peers"});
  return names;
}

std::filesystem::path kernels_folder() { return data_folder() / "kernels"; }

const std::vector<Kernel>& built_in_kernels() {
  static const std::vector<Kernel> kernels = load_built_ins();
  return kernels;
}

const Kernel& built_in_kernel(const std::string& name) {
  return built_in_kernels()[choose_name(name, built_in_names(), "kernel")];
}

void require_own_name(const std::string& name) {
  if (find_name(name, reserved_names())) {
    throw usage_error(R"(the name "{}" belongs to a built-in kernel; give yours another)", name);
  }
}

std::vector<Kernel> find_kernels(const std::string& text, const std::filesystem::path& base) {
  if (folded(text) == "all") return built_ins_with(is_among_all);
  if (folded(text) == "peers") return built_ins_with(is_peer);
  std::filesystem::path folder = base / text;
  if (folder.filename() == kManifestName) folder.remove_filename();
  std::error_code ignored;
  const bool is_path = std::filesystem::path(text).has_parent_path() || exists(folder / kManifestName, ignored) ||
                       holds_function(text) || language_of(text);
  if (find_name(text, reserved_names()) || !is_path)
    return {built_in_kernel(reserved_names()[choose_name(text, reserved_names(), "kernel")])};

  require_kernel_at(folder);
  const Kernel kernel = load_kernel(folder);
  if (equivalent(folder, kernels_folder() / kernel.name, ignored)) return {built_in_kernel(kernel.name)};
  require_own_name(kernel.name);
  if (kernel.scheduled() != nullptr && kernel.scheduled()->schedule == Schedule::Copy)
    throw usage_error(R"({}: the schedule "copy" is the baseline's alone)", text);
  return {kernel};
}

}  // namespace scanbench
