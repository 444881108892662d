// Puts a wrong output into words: what is wrong, and what that kind of wrong usually comes from.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "reference/reference.h"

namespace scanbench {

// What came of running the failed scan again.
enum class Replay {
  Same,
  Varies,
  RightAfresh,  // Wrong each time after the scan before it, and right on new state.
};

struct Symptoms {
  Problem problem;
  Findings findings;
  std::uint64_t outputs = 0;
  std::uint64_t tile = 0;                // 0 if the kernel has none that is known.
  std::uint64_t piece = 0;               // The elements in a piece; 0 if the array has only one.
  std::uint64_t tiles_per_dispatch = 0;  // 0 if the kernel's own plan decides that.
  std::string input;                     // In words, if it is generated and short.
  std::string_view pattern;              // Empty for ordinary data.
  bool is_exact = true;
  bool is_unwritten = false;   // The first wrong element still holds the poison.
  bool is_other_scan = false;  // The output is right for the exclusive scan in place of the inclusive, or the reverse.
  bool exact_data_passed = false;
  std::uint64_t passes_below = 0;  // If set, the same scan is right once its totals are kept below this.
  Replay replay = Replay::Same;
  std::uint32_t loop_cap = 0;  // The driver's, if it may be the cause.
};

// Whether one invocation could have looped tens of thousands of times on its way to the first wrong element.
bool may_have_looped_long(const Symptoms& symptoms);

// "The input is 3, 1, 4." Empty if it is too long to read, or is an operator folder's.
std::string short_input(const Problem& problem, const Data& data);

std::string describe(const Symptoms& symptoms);

}  // namespace scanbench
