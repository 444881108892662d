#include "base/error.h"
#include "base/text_file.h"
#include "cli/commands.h"
#include "cli/kernel_options.h"
#include "cli/new_folder.h"
#include "kernel/catalog.h"
#include "kernel/sources.h"
#include "platform/streams.h"
#include "platform/system.h"

namespace scanbench {
namespace {

namespace fs = std::filesystem;

Kernel starter_in(const std::string& language) {
  const std::size_t index =
      in_context("--language", [&] { return choose_name(language, starter_languages(), "language"); });
  return load_kernel(resources_folder() / "templates" / (index == 0 ? "starter" : starter_languages()[index]));
}

Kernel source_kernel(const std::string& from) {
  const std::vector<Kernel> kernels = in_context("--from", [&] { return find_kernels(from, {}); });
  if (kernels.size() != 1 || is_baseline(kernels[0].name))
    throw usage_error("--from needs one scan kernel; see scanbench kernels");
  if (kernels[0].location() != kernels[0].folder)
    throw usage_error("--from needs a kernel's folder, and {} is a file", from);
  return kernels[0];
}

FolderFiles files_in(const fs::path& folder) {
  FolderFiles files;
  for (auto entry = fs::recursive_directory_iterator(folder); entry != fs::recursive_directory_iterator(); ++entry) {
    if (is_dot_file(entry->path()) || entry->path().filename() == "__pycache__") {
      entry.disable_recursion_pending();
    } else if (entry->is_regular_file()) {
      files[entry->path().lexically_relative(folder)] = read_file(entry->path(), kMaxSpirvBytes);
    }
  }
  return files;
}

}  // namespace

const Names& starter_languages() {
  static const Names names{"glsl", "wgsl", "cuda", "cpp", "python"};
  return names;
}

int new_command(const std::string& folder, const std::string& from, const std::string& language) {
  const fs::path target = target_folder(folder);
  const Kernel source = from.empty() ? starter_in(language) : source_kernel(from);
  if (!is_vacant(target)) throw usage_error("{} exists already; choose another name", folder);
  write_files(target, files_in(source.folder));
  print_next_steps(folder, source.scheduled() != nullptr ? " --type f32,u32x2 --op add,affine --mode all" : "");
  return kPassed;
}

int new_operator_command(const std::string& folder) {
  const fs::path target = target_folder(folder);
  if (!is_vacant(target)) throw usage_error("{} exists already; choose another name", folder);
  write_files(target, files_in(resources_folder() / "templates" / "operator"));
  print_text(
      fmt::format("\nCheck it:  scanbench verify --op {0}\nTime it:   scanbench --op {0}\n", as_argument(folder)));
  return kPassed;
}

}  // namespace scanbench
