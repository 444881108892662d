// Judges a scan by its traces. A suspect is a fault only if the scan goes wrong when it is given the other value, so a
// shader that discards a racy or stray read is not accused.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "sanitizer/trace.h"

namespace scanbench::sanitizer {

// A sanitized scan, on data that stays the same.
struct Subject {
  Tracer& tracer;
  std::function<void()> scan;
  std::function<std::uint64_t()> output_digest;
  std::function<bool()> is_right;
};

// On what did no harm here, by their codes.
using Notes = std::map<std::string, std::string>;

// Throws a `wrong` Failure for a fault. Returns nothing if the traces have suspects, and lack the values to judge them.
std::optional<Notes> sanitize(const Subject& subject);

}  // namespace scanbench::sanitizer
