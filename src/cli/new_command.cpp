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

Kernel source_kernel(const std::string& from) {
  if (from.empty()) return load_kernel(resources_folder() / "templates" / "starter");
  const std::vector<Kernel> kernels = in_context("--from", [&] { return find_kernels(from, {}); });
  if (kernels.size() != 1 || is_baseline(kernels[0].name))
    throw usage_error("--from needs one scan kernel; see scanbench kernels");
  return kernels[0];
}

FolderFiles files_in(const fs::path& folder) {
  FolderFiles files;
  for (auto entry = fs::recursive_directory_iterator(folder); entry != fs::recursive_directory_iterator(); ++entry) {
    if (is_dot_file(entry->path())) {
      entry.disable_recursion_pending();
    } else if (entry->is_regular_file()) {
      files[entry->path().lexically_relative(folder)] = read_file(entry->path(), kMaxSpirvBytes);
    }
  }
  return files;
}

}  // namespace

int new_command(const std::string& folder, const std::string& from) {
  const fs::path target = target_folder(folder);
  const Kernel source = source_kernel(from);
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
      fmt::format("\nCheck it:  scanbench verify --op {0}\nRace it:   scanbench --op {0}\n", as_argument(folder)));
  return kPassed;
}

}  // namespace scanbench
