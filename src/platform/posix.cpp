#include <fcntl.h>
#include <poll.h>
#include <pwd.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <system_error>
#include <thread>

#include "platform/process.h"
#include "platform/system.h"

namespace scanbench {
namespace {

using Clock = std::chrono::steady_clock;
using Length = std::uint64_t;

constexpr int kChannelDescriptor = 3;
volatile std::sig_atomic_t caught_signal = 0;

void require(bool succeeded, const char* action) {
  if (!succeeded) throw std::system_error(errno, std::generic_category(), action);
}

void replace_all(std::string& text, const std::string& from, const std::string& to) {
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
}

utsname system_names() {
  utsname names{};
  require(uname(&names) == 0, "uname");
  return names;
}

std::optional<int> wait_for_exit(pid_t id, std::chrono::milliseconds patience) {
  const auto deadline = Clock::now() + patience;
  int status = 0;
  while (waitpid(id, &status, WNOHANG) == 0) {
    if (Clock::now() >= deadline) return std::nullopt;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return status;
}

}  // namespace

std::filesystem::path executable_path() { return std::filesystem::read_symlink("/proc/self/exe"); }

std::filesystem::path data_folder() {
  const auto beside = executable_path().parent_path();
  const auto in_build_tree = beside / "share" / "scanbench";
  return exists(in_build_tree) ? in_build_tree : beside.parent_path() / "share" / "scanbench";
}

double wall_seconds() { return std::chrono::duration<double>(Clock::now().time_since_epoch()).count(); }

std::string os_description() {
  const utsname names = system_names();
  return std::string(names.sysname) + " " + names.release + " " + names.machine;
}

std::uint64_t host_memory_bytes() {
  return static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
}

bool is_terminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }

std::string without_private_names(std::string text) {
  const char* home = std::getenv("HOME");
  if (home != nullptr && std::strlen(home) > 1) replace_all(text, (std::filesystem::path(home) / "").string(), "~/");
  if (const passwd* user = getpwuid(getuid())) replace_all(text, "/" + std::string(user->pw_name) + "/", "/USER/");
  replace_all(text, "/" + std::string(system_names().nodename) + "/", "/HOST/");
  return text;
}

void replace_file(const std::filesystem::path& path, std::string_view contents) {
  const auto target = weakly_canonical(absolute(path));
  const auto draft = target.parent_path() / ("." + target.filename().string() + ".draft");
  try {
    const auto close_file = [](std::FILE* file) { std::fclose(file); };
    const std::unique_ptr<std::FILE, decltype(close_file)> file(std::fopen(draft.c_str(), "wbe"));
    require(file != nullptr, "open");
    require(std::fwrite(contents.data(), 1, contents.size(), file.get()) == contents.size(), "write");
    require(std::fflush(file.get()) == 0 && fsync(fileno(file.get())) == 0, "write");
    rename(draft, target);
  } catch (const std::system_error&) {
    unlink(draft.c_str());
    throw;
  }
}

void catch_stop_signals() {
  for (const int number : {SIGINT, SIGTERM}) std::signal(number, [](int caught) { caught_signal = caught; });
  std::signal(SIGXFSZ, SIG_IGN);  // A size limit is then a failed write, like a full disk.
  std::signal(SIGPIPE, SIG_IGN);  // Likewise a reader of the table that has left.
}

int stop_signal() { return caught_signal; }

Channel::~Channel() { close(descriptor_); }

void Channel::send(std::string_view message) {
  const Length length = message.size();
  std::string framed(sizeof length, '\0');
  std::memcpy(framed.data(), &length, sizeof length);
  framed += message;
  for (std::string_view rest = framed; !rest.empty();) {
    const ssize_t sent = ::send(descriptor_, rest.data(), rest.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return;  // The other side has gone, which receive() will find.
    if (sent > 0) rest.remove_prefix(sent);
  }
}

std::optional<std::string> Channel::receive(std::chrono::milliseconds patience) {
  while (true) {
    Length length = 0;
    if (unread_.size() >= sizeof length) std::memcpy(&length, unread_.data(), sizeof length);
    if (unread_.size() >= sizeof length && unread_.size() - sizeof length >= length) {
      std::string message = unread_.substr(sizeof length, length);
      unread_.erase(0, sizeof length + length);
      return message;
    }
    pollfd request{descriptor_, POLLIN, 0};
    if (closed_ || poll(&request, 1, static_cast<int>(patience.count())) <= 0) return std::nullopt;
    std::array<char, 4096> bytes{};
    const ssize_t count = read(descriptor_, bytes.data(), bytes.size());
    if (count > 0) unread_.append(bytes.data(), count);
    closed_ = count == 0 || (count < 0 && errno != EINTR);
  }
}

void Channel::finish_sending() const { shutdown(descriptor_, SHUT_WR); }

ChildProcess::ChildProcess(const char* argument) {
  std::array<int, 2> ends{};
  require(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0, "socketpair");
  channel_.emplace(ends[0]);
  const Channel childs_end(ends[1]);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], kChannelDescriptor);
  posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);  // Drivers print, and stdout may be JSON.
  std::string name = "scanbench";
  std::string word = argument;
  const std::array<char*, 3> words{name.data(), word.data(), nullptr};
  errno = posix_spawn(&id_, executable_path().c_str(), &actions, nullptr, words.data(), environ);
  const bool started = errno == 0;
  posix_spawn_file_actions_destroy(&actions);
  require(started, "cannot start the worker process");
}

std::string ChildProcess::end(std::chrono::milliseconds patience) {
  if (id_ == 0) return "had ended";
  channel_->finish_sending();
  auto status = wait_for_exit(id_, patience);
  if (!status) {
    kill(id_, SIGKILL);
    status = wait_for_exit(id_, std::chrono::seconds(30));  // A process inside a hung driver may not even die.
  }
  id_ = 0;
  if (!status) return "could not be killed";
  if (!WIFSIGNALED(*status)) return "exited with code " + std::to_string(WEXITSTATUS(*status));
  return "was killed by signal " + std::to_string(WTERMSIG(*status)) + " (" + strsignal(WTERMSIG(*status)) + ")";
}

int attach_to_parent() {
  // The terminal signals both processes, and the parent decides. A crash is routine, so it leaves no core file.
  std::signal(SIGINT, SIG_IGN);
  std::signal(SIGTERM, SIG_IGN);
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);

  // The channel hangs up however the parent ends, even while this process is stuck in a driver.
  std::thread([watched = dup(kChannelDescriptor)] {
    pollfd request{watched, 0, 0};
    while (poll(&request, 1, -1) <= 0) {
    }
    std::_Exit(EXIT_FAILURE);
  }).detach();
  return kChannelDescriptor;
}

}  // namespace scanbench
