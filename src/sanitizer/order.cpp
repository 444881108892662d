#include "sanitizer/order.h"

#include <algorithm>

namespace scanbench::sanitizer {

Order::Order(const Trace& trace) : trace_(trace) {
  const std::size_t workgroups = trace.header.workgroups.size();
  std::vector<std::vector<Stamp>> latest(workgroups, std::vector<Stamp>(trace.sites->invocations));
  std::vector<std::vector<std::size_t>> passed(workgroups);  // The first event of each barrier.
  stamps_.reserve(trace.events.size());
  for (std::size_t i = 0; i < trace.events.size(); ++i) {
    const Event& event = trace.events[i];
    const Site& site = trace.site(i);
    Stamp& stamp = latest.at(event.traced_workgroup()).at(event.invocation());
    stamps_.push_back(stamp);
    stamp.previous = i + 1;
    if (site.is_atomic) atomics_[subgroup_in_phase(i)].push_back(i);
    if (site.kind == Site::Kind::SubgroupBarrier) stamp.subgroup_barrier = i + 1;
    if (site.kind != Site::Kind::Barrier) continue;
    pass_barrier(i, passed[event.traced_workgroup()]);
    ++stamp.phase;
  }
  for (std::size_t i = 0; i < workgroups && !divergence_; ++i) {
    const std::size_t fewest = std::ranges::min(latest[i], {}, &Stamp::phase).phase;
    if (fewest < passed[i].size()) divergence_ = {passed[i][fewest]};
  }
}

void Order::pass_barrier(std::size_t event, std::vector<std::size_t>& passed) {
  if (phase(event) == passed.size()) passed.push_back(event);
  const std::size_t first = passed[phase(event)];
  if (!divergence_ && trace_.events[first].site != trace_.events[event].site) divergence_ = {first, event};
}

std::uint64_t Order::subgroup_in_phase(std::size_t event) const {
  const Event& each = trace_.events[event];
  return std::uint64_t{phase(event)} << 32 | (each.actor - each.invocation());
}

// One subgroup may tell another through an atomic flag or counter that a value is ready. This takes any atomic on
// another word after the first access, and any before the second, for such a message.
bool Order::is_handed_over(std::size_t first, std::size_t second) const {
  const auto has_atomic_between = [&](std::size_t access) {
    const auto found = atomics_.find(subgroup_in_phase(access));
    return found != atomics_.end() && std::ranges::any_of(found->second, [&](std::size_t atomic) {
             const bool is_same_word = trace_.events[atomic].low == trace_.events[access].low &&
                                       trace_.site(atomic).memory.variable == trace_.site(access).memory.variable;
             return atomic > first && atomic < second && !is_same_word;
           });
  };
  return has_atomic_between(first) && has_atomic_between(second);
}

bool Order::may_be_chained(std::size_t first, std::size_t second) const {
  const auto has_atomic_between = [&](std::size_t access) {
    return std::ranges::any_of(atomics_, [&](const auto& each) {
      const auto next = std::ranges::upper_bound(each.second, first);
      return next != each.second.end() && *next < second && trace_.site(*next).memory.kind != Memory::Kind::Shared &&
             trace_.events[*next].traced_workgroup() == trace_.events[access].traced_workgroup();
    });
  };
  return has_atomic_between(first) && has_atomic_between(second);
}

bool Order::is_before(std::size_t first, std::size_t second, bool in_lockstep) const {
  if (first >= second) return false;
  const Event& a = trace_.events[first];
  const Event& b = trace_.events[second];
  if (a.actor == b.actor || (trace_.site(first).is_atomic && trace_.site(second).is_atomic)) return true;
  if (a.subgroup() != b.subgroup()) return is_handed_over(first, second);
  if (stamps_[second].subgroup_barrier > first) return true;

  // Of the lanes that store to one word in one instruction, any may win.
  const bool is_one_instruction = a.site == b.site && stamps_[second].previous <= first;
  if (is_one_instruction) return false;
  if (is_handed_over(first, second)) return true;
  // A lane that reads before another writes takes no value from it.
  if (trace_.sites->may_count_on_lockstep && trace_.site(first).kind == Site::Kind::Read) return true;
  has_needed_lockstep_ = has_needed_lockstep_ || in_lockstep;
  return in_lockstep;
}

}  // namespace scanbench::sanitizer
