#include "platform/other_program.h"

#include <array>
#include <csignal>
#include <vector>

#include "base/text_file.h"
#include "platform/libuv.h"
#include "platform/native.h"

namespace scanbench {
namespace {

std::filesystem::path make_temporary_folder() {
  const std::string pattern = (std::filesystem::temp_directory_path() / "scanbench-XXXXXX").string();
  uv_fs_t request;
  const int result = uv_fs_mkdtemp(nullptr, &request, pattern.c_str(), nullptr);
  std::filesystem::path made = result == 0 ? request.path : "";
  uv_fs_req_cleanup(&request);
  check_uv(result, "cannot make a temporary folder");
  return made;
}

// A loop for one process. It runs until that has ended.
struct Supervision {
  Supervision() {
    check_uv(uv_loop_init(&loop), "uv_loop_init");
    loop.data = this;
    uv_timer_init(&loop, &timer);
  }
  Supervision(const Supervision&) = delete;
  Supervision& operator=(const Supervision&) = delete;
  ~Supervision() {
    uv_walk(
        &loop, [](uv_handle_t* handle, void* /*nothing*/) { uv_close(handle, nullptr); }, nullptr);
    uv_run(&loop, UV_RUN_DEFAULT);
    uv_loop_close(&loop);
  }

  static void on_exit(uv_process_t* process, std::int64_t code, int signal) {
    auto& self = *static_cast<Supervision*>(process->loop->data);
    self.run.succeeded = code == 0 && signal == 0;
    if (self.run.ending.empty()) self.run.ending = describe_exit(code, signal);
    uv_timer_stop(&self.timer);
  }

  static void on_timeout(uv_timer_t* timer) {
    auto& self = *static_cast<Supervision*>(timer->loop->data);
    self.run.ending = "took too long, and was stopped";
    uv_process_kill(&self.process, SIGKILL);
  }

  uv_loop_t loop{};
  uv_timer_t timer{};
  uv_process_t process{};
  ProgramRun run;
};

}  // namespace

TemporaryFolder::TemporaryFolder() : path(make_temporary_folder()) {}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  remove_all(path, ignored);
}

std::optional<ProgramRun> run_program(Names words, std::chrono::seconds patience) {
  std::vector<char*> arguments;
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  Supervision child;
  const TemporaryFolder folder;
  const std::filesystem::path log = folder.path / "log";
  const int file = wait_for(uv_fs_open, log.string().c_str(), UV_FS_O_CREAT | UV_FS_O_WRONLY, 0600);
  check_uv(file, "cannot write to the temporary folder");
  std::array<uv_stdio_container_t, 3> streams{};
  streams[1] = streams[2] = {UV_INHERIT_FD, {.fd = file}};
  uv_process_options_t options{Supervision::on_exit, arguments[0], arguments.data()};
  options.stdio_count = streams.size();
  options.stdio = streams.data();
  const int started = uv_spawn(&child.loop, &child.process, &options);
  wait_for(uv_fs_close, file);
  if (started < 0) return std::nullopt;

  uv_timer_start(&child.timer, Supervision::on_timeout, std::chrono::milliseconds(patience).count(), 0);
  uv_run(&child.loop, UV_RUN_DEFAULT);
  child.run.output = read_file(log, kMaxResultBytes);
  return child.run;
}

}  // namespace scanbench
