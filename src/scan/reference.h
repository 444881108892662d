// The CPU reference: compares any part of an output with the right answer, on all cores.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "scan/data.h"
#include "scan/problem.h"

namespace scanbench {

struct Findings {
  std::uint64_t bad_elements = 0;
  std::uint64_t first_bad = 0;
  std::string expected;  // At first_bad.
  std::string actual;
  double max_error = 0;  // Over the running sum of magnitudes; for a product, over the product.

  // Of floats that are refused.
  bool is_out_of_range = false;   // The first is zero, infinite or NaN.
  std::uint64_t near_misses = 0;  // Those whose leading digits are right.
  double worst_over_allowed = 0;  // The largest error over its bound, where there is one.

  // Adds the findings of a later part.
  void add(const Findings& later);
};

class Reference {
 public:
  virtual ~Reference() = default;

  // `output` starts at element `first`. A scan may round its running total once for each `tile` elements.
  [[nodiscard]] virtual Findings check(std::uint64_t first, std::span<const std::byte> output,
                                       std::uint64_t tile) const = 0;
};

// Reads all the data once, and keeps the prefix of each chunk.
std::unique_ptr<Reference> make_reference(const Problem& problem, const Data& data);

// Expects the data itself, bit for bit.
std::unique_ptr<Reference> make_copy_reference(const Problem& problem, const Data& data);

}  // namespace scanbench
