// The few things that libuv lacks. A port to another system replaces posix.cpp.
#pragma once

#include <filesystem>

namespace scanbench {

// Fills each closed standard stream with one that fails, or the next file to be opened would take its place.
void reserve_standard_streams();

// A file size limit, or a reader that has left, makes a write fail instead of ending the process.
void survive_failed_writes();

void leave_no_core_file();

// A file that one process holds at a time. The system frees it however that process ends.
class LockFile {
 public:
  // Throws std::system_error, with `operation_would_block` if another process has it.
  explicit LockFile(std::filesystem::path path);
  LockFile(const LockFile&) = delete;
  LockFile& operator=(const LockFile&) = delete;
  ~LockFile();

 private:
  std::filesystem::path path_;
  int descriptor_ = -1;
};

}  // namespace scanbench
