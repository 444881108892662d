// Writing files so that nothing is lost: readers see the old contents or the new, never a part. Any trouble is a usage
// error that names the file.
#pragma once

#include <filesystem>
#include <fstream>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "platform/native.h"

namespace scanbench {

// The right to write a file, from before the work until after it. It makes the folders, and leaves no trace if unused.
class OutputClaim {
 public:
  // Refuses a file that cannot be written, or that another run has claimed.
  explicit OutputClaim(const std::filesystem::path& path);
  OutputClaim(const OutputClaim&) = delete;
  OutputClaim& operator=(const OutputClaim&) = delete;
  ~OutputClaim();

 private:
  std::filesystem::path draft_;
  std::vector<std::filesystem::path> new_folders_;  // The deepest first.
  std::optional<LockFile> lock_;
};

// New contents for a claimed file. They take its place at publish(), or never.
class Draft {
 public:
  explicit Draft(std::filesystem::path path);
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft();

  void append(std::string_view bytes);
  void publish();

 private:
  std::filesystem::path path_;
  std::filesystem::path draft_;
  std::ofstream stream_;
};

// For a file that is claimed already; and for one that is not.
void replace_file(const std::filesystem::path& path, std::string_view contents);
void write_file(const std::filesystem::path& path, std::string_view contents);

// Contents, by their path in a folder.
using FolderFiles = std::map<std::filesystem::path, std::string>;

// Writes all of the files and removes the `obsolete` ones, or else leaves the folder as it was. Other files stay.
void write_folder(const std::filesystem::path& folder, const FolderFiles& files,
                  const std::vector<std::filesystem::path>& obsolete = {});

// Whether it is missing, or holds nothing but what a killed write_folder left.
bool is_vacant(const std::filesystem::path& folder);

// "results/.run.json.draft" for "results/run.json" and "draft".
std::filesystem::path hidden_beside(const std::filesystem::path& path, const char* ending);

// Whether they name one file, which need not exist yet.
bool is_same_file(const std::filesystem::path& one, const std::filesystem::path& other);

}  // namespace scanbench
