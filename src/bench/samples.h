// The samples of one case: when there are enough, and what to warn of.
#pragma once

#include <cstdint>
#include <vector>

#include "results/row.h"

namespace scanbench {

// One case's share of a round.
struct Turn {
  std::vector<double> samples_ns;
  std::uint32_t dropped = 0;  // Scans whose timestamps made no sense.
  double host_ns = 0;
  double seconds = 0;
  double control_ns = 0;        // The slower of the controls before and after.
  bool clock_can_rise = false;  // Its samples count only if better ones never come.
};

class Samples {
 public:
  explicit Samples(double most_seconds) : most_seconds_(most_seconds) {}

  void add(Turn turn) { turns_.push_back(std::move(turn)); }

  // Precise enough, or out of time. Never with fewer than three samples.
  [[nodiscard]] bool enough() const;

  // Sets the row's times, and adds the warnings that concern the samples alone.
  void write_to(Row& row) const;

 private:
  // The turns at full clock, if they have enough samples; else all.
  [[nodiscard]] std::vector<Turn> kept() const;

  double most_seconds_;
  std::vector<Turn> turns_;
};

}  // namespace scanbench
