// The samples of one case: when there are enough, and what to warn of.
#pragma once

#include <cstdint>
#include <vector>

#include "results/case_result.h"

namespace scanbench {

// Each sample has a submission of its own. Evenly spaced scans in a single one can fall into step with the regular
// pauses of a GPU's memory, so that all of them meet a pause, or none does.
//
// `scan_seconds` is the wall time of one scan, with its eviction.
std::uint32_t samples_in_turn(double scan_seconds);

// The scans before a case's sample with this index, because a submission's first scan is microseconds slower. Later
// places can differ a little too, so their number varies. Long scans have none.
std::uint32_t warm_ups_for(double scan_seconds, std::uint32_t sample);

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

  // A guess, from 0 to 1.
  [[nodiscard]] double share_done() const;

  // The scans that were meant as samples so far.
  [[nodiscard]] std::uint32_t scans() const;

  // The times, with the warnings that concern the samples alone.
  [[nodiscard]] Measured measured() const;

 private:
  // The turns at full clock, if they have enough samples; else all.
  [[nodiscard]] std::vector<Turn> kept() const;

  [[nodiscard]] double seconds() const;

  double most_seconds_;
  std::vector<Turn> turns_;
};

}  // namespace scanbench
