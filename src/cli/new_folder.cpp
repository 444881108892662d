#include "cli/new_folder.h"

#include "base/error.h"
#include "base/quoting.h"
#include "cli/kernel_options.h"
#include "kernel/catalog.h"
#include "platform/streams.h"

namespace scanbench {

namespace fs = std::filesystem;

fs::path target_folder(const std::string& folder) {
  if (trimmed(folder).empty()) throw usage_error("new needs a name for the kernel's folder");
  require_own_name(kernel_name(folder));
  return folder;
}

void write_files(const fs::path& target, const FolderFiles& files) {
  write_folder(target, files);
  for (const auto& [name, text] : files) print_text(fmt::format("{}\n", (target / name).string()));
}

std::string as_argument(const std::string& folder) {
  return shell_command({fs::path(folder).has_parent_path() ? folder : "./" + folder});
}

void print_next_steps(const std::string& folder, const std::string& verify_flags) {
  const std::string path = as_argument(folder);
  print_text(fmt::format("\nCheck it:  scanbench verify --kernel {}{}\n", path, verify_flags));
  print_text(fmt::format("Time it:   scanbench --kernel {},lookback\n", path));
}

}  // namespace scanbench
