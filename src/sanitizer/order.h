// Which events of a workgroup come in the same order on every device.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "sanitizer/trace.h"

namespace scanbench::sanitizer {

// Two invocations that did not pass the same barriers.
struct Divergence {
  std::size_t barrier;               // An event of one.
  std::optional<std::size_t> other;  // The barrier that the other passed in its place. Nothing if it had ended.
};

class Order {
 public:
  explicit Order(const Trace& trace);

  // How many of its workgroup's barriers came before the event. Those order all events of different phases.
  [[nodiscard]] std::uint32_t phase(std::size_t event) const { return stamps_[event].phase; }

  // Of two accesses to one word in one phase. In lockstep, the lanes of a subgroup need no barrier among themselves.
  [[nodiscard]] bool is_before(std::size_t first, std::size_t second, bool in_lockstep) const;

  // Of two accesses by different workgroups: whether atomics of theirs lie between, and so may have put them in order.
  [[nodiscard]] bool may_be_chained(std::size_t first, std::size_t second) const;

  // Whether lockstep has made a difference to any answer so far.
  [[nodiscard]] bool has_needed_lockstep() const { return has_needed_lockstep_; }

  // One with another barrier, if there is such a one.
  [[nodiscard]] const std::optional<Divergence>& divergence() const { return divergence_; }

 private:
  // All but the phase are 1 more than an event's index, or 0 for none.
  struct Stamp {
    std::uint32_t phase = 0;
    std::size_t previous = 0;          // The same invocation's last event.
    std::size_t subgroup_barrier = 0;  // And its last such barrier.
  };

  void pass_barrier(std::size_t event, std::vector<std::size_t>& passed);
  [[nodiscard]] bool is_handed_over(std::size_t first, std::size_t second) const;
  [[nodiscard]] std::uint64_t subgroup_in_phase(std::size_t event) const;

  const Trace& trace_;
  std::vector<Stamp> stamps_;
  std::map<std::uint64_t, std::vector<std::size_t>> atomics_;  // By subgroup_in_phase.
  std::optional<Divergence> divergence_;
  mutable bool has_needed_lockstep_ = false;
};

}  // namespace scanbench::sanitizer
