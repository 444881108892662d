#include "platform/system.h"

#include <array>
#include <atomic>
#include <chrono>
#include <span>

#include "platform/libuv.h"
#include "platform/native.h"

namespace scanbench {
namespace {

std::atomic<int> caught_signal = 0;

// Empty if the system has no answer.
std::string ask_for_text(int (*ask)(char*, std::size_t*)) {
  std::array<char, 4096> text{};
  std::size_t length = text.size();
  return ask(text.data(), &length) == 0 ? std::string(text.data(), length) : "";
}

}  // namespace

std::filesystem::path executable_path() { return ask_for_text(uv_exepath); }

std::filesystem::path data_folder() {
  const auto beside = executable_path().parent_path();
  const auto in_build_tree = beside / "share" / "scanbench";
  return exists(in_build_tree) ? in_build_tree : beside.parent_path() / "share" / "scanbench";
}

std::filesystem::path resources_folder() { return data_folder() / "resources"; }

std::filesystem::path cache_folder() {
  Environment variables = own_environment();
  for (const auto& [name, below] : {std::pair("XDG_CACHE_HOME", ""), {"LOCALAPPDATA", ""}, {"HOME", ".cache"}}) {
    if (!variables[name].empty()) return std::filesystem::path(variables[name]) / below / "scanbench";
  }
  return {};
}

double wall_seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

std::string os_description() {
  uv_utsname_t names{};
  check_uv(uv_os_uname(&names), "uname");
  const std::string system = names.sysname;  // In a MinGW build, libuv names that in place of Windows.
  return (system.starts_with("MINGW") ? "Windows_NT" : system) + " " + names.release + " " + names.machine;
}

std::uint64_t host_memory_bytes() { return uv_get_total_memory(); }

Environment own_environment() {
  uv_env_item_t* items = nullptr;
  int count = 0;
  check_uv(uv_os_environ(&items, &count), "cannot read the environment");
  Environment environment;
  for (const auto& item : std::span(items, count)) environment.emplace(item.name, item.value);
  uv_os_free_environ(items, count);
  return environment;
}

void catch_stop_signals() {
  on_stop_signal([](int signal) { caught_signal = signal; });
}

int stop_signal() { return caught_signal; }

}  // namespace scanbench
