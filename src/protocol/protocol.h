// The messages between the supervisor and its worker. Both are the same executable, so the format has no version.
//
//   supervisor: Settings        worker: Ready, or Refusal
//   supervisor: Order           worker: Activity..., then the rows, a Refusal or a Breakdown
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "cases/group.h"
#include "device/description.h"
#include "results/case_result.h"

namespace scanbench {

constexpr const char* kWorkerArgument = "--worker";

struct Ready {
  Description device;  // Its identity, memory_bytes and timestamp_bits: all that the supervisor needs.
};
SCANBENCH_FIELDS(Ready, device)

struct Order {
  Group group;
  bool one_at_a_time = false;  // Compile serially, so that a crash in the compiler has a case's name on it.
  std::vector<Job> upcoming;   // Of the next groups. They are compiled whenever this one has anything to compile.
};
SCANBENCH_FIELDS(Order, group, one_at_a_time, upcoming)

// Sent before the work that it names, so that a crash or a hang can be put down to its case. Also a sign of life.
struct Activity {
  std::optional<std::size_t> job;  // Its index. Nothing for work in no one case's name.
  std::uint64_t n = 0;             // The size under way.
  Names repeat;                    // As in Failed.
  bool scanning = false;
  std::string stage;  // "checking"
  double done = 0;    // The share of the group's work, from 0 to 1.
};
SCANBENCH_FIELDS(Activity, job, n, repeat, scanning, stage, done)

// An Error that ends the whole run.
struct Refusal {
  int exit_code = 0;
  std::string message;
};
SCANBENCH_FIELDS(Refusal, exit_code, message)

// The worker cannot go on, but another may.
struct Breakdown {
  std::string message;
};
SCANBENCH_FIELDS(Breakdown, message)

using Message = std::variant<Settings, Order, Ready, Activity, std::vector<CaseResult>, Refusal, Breakdown>;

std::string encode(const Message& message);
Message decode(const std::string& bytes);

}  // namespace scanbench
