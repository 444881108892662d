// The few things that libuv lacks. posix.cpp and windows.cpp each have all of them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "platform/other_program.h"

namespace scanbench {

#ifdef _WIN32
constexpr bool kHasProcessGroups = false;
#else
constexpr bool kHasProcessGroups = true;
#endif

// The program's arguments, in UTF-8.
std::vector<std::string> command_line(int argc, char** argv);

// Makes the standard streams carry bytes unchanged. A closed one is filled with one that fails, or the next file to be
// opened would take its place.
void prepare_standard_streams();

// Whether the stream is a terminal that obeys escape codes.
bool is_terminal(std::FILE* stream);

// Writes and flushes UTF-8. A failure sets errno, to EPIPE if the reader has left.
bool write_stream(std::string_view bytes, std::FILE* stream);

// A file size limit, or a reader that has left, makes a write fail instead of ending the process.
void survive_failed_writes();

// From now on, a request to stop only calls this, with SIGINT for Ctrl-C and otherwise SIGTERM. It may be on any
// thread.
void on_stop_signal(void (*note)(int signal));

// A crash ends the process at once, with no core file and no dialog.
void crash_quietly();

// For fresh memory. On Linux, mapping hundreds of MB in small pages takes longer than filling them.
void prefer_large_pages(std::span<std::byte> memory);

// Ends the process without running any library's clean-up, which may wait for a hung device.
[[noreturn]] void exit_at_once();

// "exited with code 1", from what libuv says of a child.
std::string describe_exit(std::int64_t code, int signal);

// Gives `from` the name `to` in one step. Throws std::system_error.
void rename_over(const std::filesystem::path& from, const std::filesystem::path& to);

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

// Zeroed memory that another process of this user can map, by opening `path`.
class SharedMemory {
 public:
  // Throws std::system_error.
  explicit SharedMemory(std::size_t size);
  SharedMemory(const SharedMemory&) = delete;
  SharedMemory& operator=(const SharedMemory&) = delete;
  ~SharedMemory();

  std::filesystem::path path;
  std::span<std::byte> bytes;

 private:
  std::optional<TemporaryFolder> folder_;  // Linux needs none, and so leaves nothing behind after a crash.
  int descriptor_ = -1;
};

}  // namespace scanbench
