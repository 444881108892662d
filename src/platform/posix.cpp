#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <system_error>

#include "platform/native.h"

namespace scanbench {

std::vector<std::string> command_line(int argc, char** argv) { return {argv, argv + argc}; }

void prepare_standard_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);  // It takes the lowest free number.
  }
}

bool is_terminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }

bool write_stream(std::string_view bytes, std::FILE* stream) {
  return std::fwrite(bytes.data(), 1, bytes.size(), stream) == bytes.size() && std::fflush(stream) == 0;
}

void survive_failed_writes() {
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGPIPE, SIG_IGN);
}

void on_stop_signal(void (*note)(int signal)) {
  std::signal(SIGINT, note);
  std::signal(SIGTERM, note);
}

void crash_quietly() {
  const rlimit nothing{0, 0};
  setrlimit(RLIMIT_CORE, &nothing);
}

void prefer_large_pages([[maybe_unused]] std::span<std::byte> memory) {
#ifdef __linux__
  constexpr std::size_t kLargePage = std::size_t{2} << 20;
  void* start = memory.data();
  std::size_t size = memory.size();
  if (std::align(kLargePage, kLargePage, start, size) != nullptr)
    madvise(start, size / kLargePage * kLargePage, MADV_HUGEPAGE);
#endif
}

void exit_at_once() { std::_Exit(EXIT_FAILURE); }

std::string describe_exit(std::int64_t code, int signal) {
  return signal == 0 ? fmt::format("exited with code {}", code)
                     : fmt::format("was killed by signal {} ({})", signal, strsignal(signal));
}

void rename_over(const std::filesystem::path& from, const std::filesystem::path& to) { rename(from, to); }

LockFile::LockFile(std::filesystem::path path) : path_(std::move(path)) {
  while (true) {
    descriptor_ = open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (descriptor_ < 0) throw std::system_error(errno, std::generic_category());
    // Any other error is a file system without locks, which must not stop a run.
    const bool taken = flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    struct stat status {};
    const bool removed = fstat(descriptor_, &status) == 0 && status.st_nlink == 0;  // By its last holder, just now.
    if (!taken && !removed) return;
    close(descriptor_);
    if (taken) throw std::system_error(std::make_error_code(std::errc::operation_would_block));
  }
}

LockFile::~LockFile() {
  unlink(path_.c_str());
  close(descriptor_);
}

SharedMemory::SharedMemory(std::size_t size) {
#ifdef __linux__
  descriptor_ = memfd_create("scanbench", MFD_CLOEXEC);
  path = fmt::format("/proc/{}/fd/{}", getpid(), descriptor_);
#else
  path = folder_.emplace().path / "memory";
  descriptor_ = open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
#endif
  const bool has_size = descriptor_ >= 0 && ftruncate(descriptor_, static_cast<off_t>(size)) == 0;
  void* start = has_size ? mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor_, 0) : MAP_FAILED;
  if (start == MAP_FAILED) {
    const int error = errno;
    close(descriptor_);
    throw std::system_error(error, std::generic_category());
  }
  bytes = {static_cast<std::byte*>(start), size};
}

SharedMemory::~SharedMemory() {
  munmap(bytes.data(), bytes.size());
  close(descriptor_);
}

}  // namespace scanbench
