#include "platform/process.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <condition_variable>
#include <csignal>
#include <cstring>
#include <functional>
#include <list>
#include <mutex>
#include <thread>
#include <vector>

#include "platform/libuv.h"
#include "platform/native.h"

namespace scanbench {
namespace {

using namespace std::chrono_literals;
using Length = std::uint64_t;
using Chunk = std::array<char, 65536>;

// The child's descriptors. Its stdout joins its stderr, because drivers print, and the tool's stdout may be JSON. It
// has no stdin: on Windows, a library that looks at stdin as it loads would wait for a read in progress there.
constexpr int kToChild = 3;
constexpr int kFromChild = 4;

// A message is its length, then its bytes. An empty one tells the child to leave.
std::string framed(std::string_view message) {
  const Length length = message.size();
  return std::string(reinterpret_cast<const char*>(&length), sizeof length).append(message);
}

std::optional<std::string> take_message(std::string& unread) {
  Length length = 0;
  if (unread.size() < sizeof length) return std::nullopt;
  std::memcpy(&length, unread.data(), sizeof length);
  if (unread.size() - sizeof length < length) return std::nullopt;
  std::string message = unread.substr(sizeof length, length);
  unread.erase(0, sizeof length + length);
  return message;
}

uv_buf_t buffer_of(char* bytes, std::size_t count) { return uv_buf_init(bytes, static_cast<unsigned>(count)); }

uv_stream_t* stream_of(uv_pipe_t& pipe) { return reinterpret_cast<uv_stream_t*>(&pipe); }

}  // namespace

struct ChildProcess::State {
  struct Write {
    uv_write_t request;
    std::string bytes;
  };

  State() {
    check_uv(uv_loop_init(&loop), "uv_loop_init");
    loop.data = this;
    uv_timer_init(&loop, &timer);
    uv_pipe_init(&loop, &to_child, 0);
    uv_pipe_init(&loop, &from_child, 0);
  }
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State() {
    uv_walk(
        &loop, [](uv_handle_t* handle, void* /*nothing*/) { uv_close(handle, nullptr); }, nullptr);
    uv_run(&loop, UV_RUN_DEFAULT);
    uv_loop_close(&loop);
  }

  static State& of(const uv_loop_t* loop) { return *static_cast<State*>(loop->data); }

  static void on_exit(uv_process_t* process, std::int64_t code, int signal) {
    of(process->loop).ending = describe_exit(code, signal);
  }

  static void on_room(uv_handle_t* handle, std::size_t /*suggested*/, uv_buf_t* buffer) {
    *buffer = buffer_of(of(handle->loop).chunk.data(), sizeof(Chunk));
  }

  static void on_read(uv_stream_t* stream, ssize_t count, const uv_buf_t* buffer) {
    if (count > 0) of(stream->loop).unread.append(buffer->base, count);
    if (count < 0) of(stream->loop).gone = uv_read_stop(stream) == 0;
  }

  // A write fails only if the child has gone, which reading finds.
  static void on_written(uv_write_t* request, int /*status*/) { of(request->handle->loop).writes.pop_front(); }

  void wait_until(std::chrono::milliseconds patience, const std::function<bool()>& done) {
    uv_update_time(&loop);
    uv_timer_start(
        &timer, [](uv_timer_t* rung) { uv_stop(rung->loop); }, patience.count(), 0);
    while (!done() && uv_is_active(reinterpret_cast<uv_handle_t*>(&timer)) != 0) uv_run(&loop, UV_RUN_ONCE);
    uv_timer_stop(&timer);
  }

  uv_loop_t loop{};
  uv_timer_t timer{};
  uv_pipe_t to_child{}, from_child{};
  uv_process_t process{};
  Chunk chunk{};
  std::list<Write> writes;
  std::string unread;
  std::string ending;
  bool gone = false;
};

ChildProcess::ChildProcess(const char* argument, const Environment& environment) : state_(std::make_unique<State>()) {
  std::array<uv_stdio_container_t, kFromChild + 1> streams{};
  streams[1] = streams[2] = {UV_INHERIT_FD, {.fd = 2}};
  streams[kToChild] = {static_cast<uv_stdio_flags>(UV_CREATE_PIPE | UV_READABLE_PIPE), {stream_of(state_->to_child)}};
  streams[kFromChild] = {static_cast<uv_stdio_flags>(UV_CREATE_PIPE | UV_WRITABLE_PIPE),
                         {stream_of(state_->from_child)}};

  std::list<std::string> texts;
  const auto kept = [&](std::string text) { return texts.emplace_back(std::move(text)).data(); };
  std::array<char*, 3> words{kept("scanbench"), kept(argument), nullptr};
  std::vector<char*> variables;
  for (const auto& [name, value] : environment) variables.push_back(kept(fmt::format("{}={}", name, value)));
  variables.push_back(nullptr);

  uv_process_options_t options{State::on_exit, kept(executable_path().string()), words.data(), variables.data()};
  options.stdio_count = streams.size();
  options.stdio = streams.data();
  check_uv(uv_spawn(&state_->loop, &state_->process, &options), "cannot start the worker process");
  check_uv(uv_read_start(stream_of(state_->from_child), State::on_room, State::on_read), "uv_read_start");
}

ChildProcess::~ChildProcess() { end(5s); }

void ChildProcess::send(std::string_view message) {
  auto& [request, bytes] = state_->writes.emplace_back(State::Write{{}, framed(message)});
  const uv_buf_t buffer = buffer_of(bytes.data(), bytes.size());
  if (uv_write(&request, stream_of(state_->to_child), &buffer, 1, State::on_written) < 0) state_->writes.pop_back();
}

std::optional<std::string> ChildProcess::receive(std::chrono::milliseconds patience) {
  std::optional<std::string> message;
  state_->wait_until(patience, [&] {
    message = take_message(state_->unread);
    return message || state_->gone;
  });
  return message;
}

bool ChildProcess::gone() const { return state_->gone; }

std::string ChildProcess::end(std::chrono::milliseconds patience) {
  const auto has_ended = [&] { return !state_->ending.empty(); };
  send({});
  state_->wait_until(patience, has_ended);
  if (!has_ended()) uv_process_kill(&state_->process, SIGKILL);
  state_->wait_until(30s, has_ended);  // A process inside a hung driver may not even die.
  if (!has_ended()) state_->ending = "could not be killed";
  return state_->ending;
}

struct ParentProcess::Inbox {
  std::mutex mutex;
  std::condition_variable filled;
  std::string unread;
};

ParentProcess::ParentProcess() : inbox_(std::make_shared<Inbox>()) {
  // The terminal signals both processes, and the parent decides. A crash is routine here.
  on_stop_signal([](int /*signal*/) {});
  survive_failed_writes();
  crash_quietly();

  // The pipe closes however the parent ends.
  std::thread([inbox = inbox_] {
    Chunk chunk;
    const uv_buf_t buffer = buffer_of(chunk.data(), chunk.size());
    for (int count = 0; (count = wait_for(uv_fs_read, kToChild, &buffer, 1, -1)) > 0 || count == UV_EINTR;) {
      const std::scoped_lock lock(inbox->mutex);
      inbox->unread.append(chunk.data(), std::max(count, 0));
      inbox->filled.notify_one();
    }
    exit_at_once();
  }).detach();
}

void ParentProcess::send(std::string_view message) {
  std::string bytes = framed(message);
  for (std::size_t sent = 0; sent < bytes.size();) {
    const uv_buf_t rest = buffer_of(&bytes[sent], bytes.size() - sent);
    const int count = wait_for(uv_fs_write, kFromChild, &rest, 1, -1);
    if (count < 0) exit_at_once();
    sent += count;
  }
}

std::optional<std::string> ParentProcess::receive() {
  std::unique_lock lock(inbox_->mutex);
  std::optional<std::string> message;
  inbox_->filled.wait(lock, [&] { return (message = take_message(inbox_->unread)).has_value(); });
  return message == "" ? std::nullopt : message;
}

}  // namespace scanbench
