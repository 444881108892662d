// Puts an export into a folder that may hold an earlier export, and files of the user's own.
#pragma once

#include <filesystem>

#include "base/names.h"
#include "platform/output_file.h"

namespace scanbench {

// All or nothing. What is left of an earlier export goes, and a file of the user's that is in the way gets another
// name. Returns a line for the user about each of the two.
Names replace_export(const std::filesystem::path& folder, FolderFiles files);

}  // namespace scanbench
