// What the forms of `new` have in common: the folder that they make, and their advice on what to do next.
#pragma once

#include <filesystem>
#include <string>

#include "platform/output_file.h"

namespace scanbench {

// Refuses a name that no kernel may have.
std::filesystem::path target_folder(const std::string& folder);

// Written afresh, not copied, so that the files are the user's even where the installation is read-only.
void write_files(const std::filesystem::path& target, const FolderFiles& files);

// The folder as a shell word for --kernel or --op.
std::string as_argument(const std::string& folder);

void print_next_steps(const std::string& folder, const std::string& verify_flags);

}  // namespace scanbench
