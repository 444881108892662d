// Why a case has no time. It costs that case alone.
#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <string>
#include <utility>

#include "base/names.h"

namespace scanbench {

enum class Status { Unsupported, Wrong, CompileError, Stalled, Timeout, Crashed };

inline const Names& names_of(Status /*tag*/) {
  static const Names names{"unsupported", "wrong", "compile_error", "stalled", "timeout", "crashed"};
  return names;
}

struct Failure : std::runtime_error {
  template <typename... Args>
  Failure(Status kind, fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)), status(kind) {}
  Status status;
};

}  // namespace scanbench
