// The errors that end the program, each with its exit code.
#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <string>
#include <utility>

namespace scanbench {

enum ExitCode : int { kPassed = 0, kFailed = 1, kBadUsage = 2, kNothingRan = 3, kInconclusive = 4 };

struct Error : std::runtime_error {
  Error(int code, const std::string& message) : std::runtime_error(message), exit_code(code) {}
  int exit_code;
};

template <typename... Args>
Error usage_error(fmt::format_string<Args...> format, Args&&... args) {
  return {kBadUsage, fmt::format(format, std::forward<Args>(args)...)};
}

// Runs `action`, and says where the input came from if it is refused.
template <typename Action>
auto in_context(const std::string& where, Action action) {
  try {
    return action();
  } catch (const Error& error) {
    throw Error(error.exit_code, where + ": " + error.what());
  }
}

}  // namespace scanbench
