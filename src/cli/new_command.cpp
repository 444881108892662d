#include "cli/commands.h"
#include "kernel/catalog.h"
#include "notation/error.h"
#include "notation/quoting.h"
#include "notation/text_file.h"
#include "platform/output_file.h"
#include "platform/streams.h"

namespace scanbench {
namespace {

std::filesystem::path source_folder(const std::string& from) {
  if (from.empty()) return kernels_folder() / "templates" / "starter";
  const std::vector<Kernel> kernels = in_context("--from", [&] { return find_kernels(from, {}); });
  if (kernels.size() != 1 || is_baseline(kernels[0].name))
    throw usage_error("--from needs one scan kernel; see scanbench kernels");
  return kernels[0].folder;
}

}  // namespace

int new_command(const std::string& folder, const std::string& from) {
  const std::filesystem::path target = folder;
  if (trimmed(folder).empty()) throw usage_error("new needs a name for the kernel's folder");
  require_own_name(kernel_name(target));
  const auto source = source_folder(from);
  if (exists(target) && !(is_directory(target) && is_empty(target)))
    throw usage_error("{} exists already; choose another name", folder);

  // Written afresh, not copied, so that the files are the user's even where the installation is read-only.
  std::map<std::filesystem::path, std::string> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(source)) {
    if (entry.is_regular_file())
      files[entry.path().lexically_relative(source)] = read_file(entry.path(), kMaxConfigBytes);
  }
  for (const auto& [name, text] : files) {
    write_file(target / name, text);
    print_text(fmt::format("{}\n", (target / name).string()));
  }
  const std::string path = shell_command({folder.find('/') == std::string::npos ? "./" + folder : folder});
  print_text(
      fmt::format("\nCheck it:  scanbench verify --kernel {} --type f32,u32x2 --op add,affine --mode all\n", path));
  print_text(fmt::format("Race it:   scanbench --kernel {},lookback\n", path));
  return kPassed;
}

}  // namespace scanbench
