// The messages between the supervisor and its worker. Both are the same executable, so the format has no version.
//
//   supervisor: Settings        worker: Description, or Refusal
//   supervisor: Order           worker: Activity..., then the rows, a Refusal or a Breakdown
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "cases/job.h"
#include "kernel/description.h"

namespace scanbench {

constexpr const char* kWorkerArgument = "--worker";

struct Order {
  Group group;
  bool one_at_a_time = false;  // Compile serially, so that a crash in the compiler has a case's name on it.
};

// Sent before the work that it names, so that a crash or a hang can be put down to its case. Also a sign of life.
struct Activity {
  bool has_case = false;
  std::size_t index = 0;
  bool scanning = false;
  std::string repeat_command;
};

// An Error that ends the whole run.
struct Refusal {
  int exit_code = 0;
  std::string message;
};

// The worker cannot go on, but another may.
struct Breakdown {
  std::string message;
};

using Message = std::variant<Settings, Order, Description, Activity, std::vector<Row>, Refusal, Breakdown>;

std::string encode(const Message& message);
Message decode(const std::string& bytes);

}  // namespace scanbench
