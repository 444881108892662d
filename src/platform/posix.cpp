#include "platform/posix.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <system_error>

namespace scanbench {

void reserve_standard_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);  // It takes the lowest free number.
  }
}

void survive_failed_writes() {
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGPIPE, SIG_IGN);
}

void leave_no_core_file() {
  const rlimit nothing{0, 0};
  setrlimit(RLIMIT_CORE, &nothing);
}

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

}  // namespace scanbench
