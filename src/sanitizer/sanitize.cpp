#include "sanitizer/sanitize.h"

#include <algorithm>
#include <set>
#include <span>
#include <tuple>
#include <utility>

#include "problem/failure.h"
#include "sanitizer/wording.h"

namespace scanbench::sanitizer {
namespace {

// Stand-ins for a value that may be anything. Among them are a great and a small one in every type, an odd and an even
// one, and each bit set and clear, so one of them changes the result of any operator.
constexpr std::array<std::uint32_t, 4> kPoisons{0x7F7A5A5B, 0x8085A5A4, 0xFF7A5A5B, 0x00000002};

// The suspects of one kind at one site of one step.
struct Batch {
  std::size_t step;
  std::vector<Suspect> suspects;
};

std::uint64_t name_of_access(const Trace& trace, const Suspect& suspect) {
  const Event& event = trace.events[suspect.access.event];
  return std::uint64_t{event.actor} << 32 | event.key;
}

class Investigation {
 public:
  explicit Investigation(const Subject& subject) : subject_(subject) {
    subject.tracer.changes.clear();
    subject.scan();
    traces_ = std::exchange(subject.tracer.traces, {});
    digest_ = subject.output_digest();
  }

  std::optional<Notes> run() {
    for (std::size_t step = 0; step < traces_.size(); ++step) {
      if (traces_[step].sites != nullptr) examine(step);
    }
    const auto lacks_values = [&](const Batch& batch) { return !traces_[batch.step].sites->has_values; };
    if (std::ranges::any_of(batches_, lacks_values) || std::ranges::any_of(lane_batches_, lacks_values))
      return std::nullopt;
    if (const Batch* guilty = find_guilty(batches_, true))
      throw Failure(Status::Wrong, "{}", describe_fault(traces_[guilty->step], guilty->suspects[0]));
    if (const Batch* guilty = find_guilty(lane_batches_, false)) {
      notes_["lockstep"] = fmt::format(
          "it is right only where the lanes of a subgroup run in step, which Vulkan does not promise without a "
          "subgroupBarrier(): {}",
          describe(traces_[guilty->step], guilty->suspects[0]));
    }
    for (const auto& [step, suspects] : batches_) {
      if (suspects[0].kind != Suspect::Kind::StrayRead) continue;
      notes_.try_emplace("stray_read", fmt::format("{}. It discards the value, but a device may fault there",
                                                   describe(traces_[step], suspects[0])));
    }
    return notes_;
  }

 private:
  void examine(std::size_t step) {
    const Trace& trace = traces_[step];
    if (trace.header.events > trace.events.size()) {
      notes_["not_sanitized"] = fmt::format("{} was not checked for races: it runs too long to trace", trace.shader);
    }
    const Order order(trace);
    if (const auto& divergence = order.divergence()) {
      const std::string what = describe(trace, *divergence);
      if (divergence->other) throw Failure(Status::Wrong, "a barrier that only some invocations reach: {}", what);
      notes_.try_emplace("partial_barrier", what + ". Vulkan forbids that, and some devices hang");
    }
    add(batches_, step, find_suspects(trace, order, trace.sites->may_count_on_lockstep));
    if (order.has_needed_lockstep()) add(lane_batches_, step, find_suspects(trace, order, false));
  }

  void add(std::vector<Batch>& batches, std::size_t step, const std::vector<Suspect>& suspects) const {
    const Trace& trace = traces_[step];
    std::map<std::pair<Suspect::Kind, std::uint16_t>, Batch> by_site;
    for (const Suspect& each : suspects) {
      if (each.kind == Suspect::Kind::StrayWrite) throw Failure(Status::Wrong, "{}", describe_fault(trace, each));
      by_site.try_emplace({each.kind, trace.events[each.access.event].site}, Batch{step})
          .first->second.suspects.push_back(each);
    }
    for (auto& [site, batch] : by_site) batches.push_back(std::move(batch));
  }

  // All are tried together first, since a right shader passes that. The guilty one is cut down to the suspect to blame.
  const Batch* find_guilty(std::vector<Batch>& batches, bool in_lockstep) const {
    const auto is_open = [](const Batch& batch) {
      return std::ranges::any_of(batch.suspects, [](const Suspect& each) { return !each.other; });
    };
    const std::size_t turns = batches.empty() ? 0 : std::ranges::any_of(batches, is_open) ? kPoisons.size() : 2;
    for (std::size_t turn = 0; turn < turns; ++turn) {
      if (!goes_wrong(batches, turn)) continue;
      for (Batch& batch : batches) {
        if (!goes_wrong({&batch, 1}, turn)) continue;
        const bool is_guilty = are_still_suspects(batch, in_lockstep);
        const Batch one = narrowed(batch, turn);
        const bool is_one_guilty = goes_wrong({&one, 1}, turn) && are_still_suspects(one, in_lockstep);
        if (is_one_guilty) batch = one;
        if (is_guilty || is_one_guilty) return &batch;
      }
    }
    return nullptr;
  }

  [[nodiscard]] Batch narrowed(Batch batch, std::size_t turn) const {
    while (batch.suspects.size() > 1) {
      const auto middle = batch.suspects.begin() + static_cast<std::ptrdiff_t>(batch.suspects.size() / 2);
      const Batch first{batch.step, {batch.suspects.begin(), middle}};
      batch = goes_wrong({&first, 1}, turn) ? first : Batch{batch.step, {middle, batch.suspects.end()}};
    }
    return batch;
  }

  // Every other turn goes backwards, so that a substitute which lost its slot to another gets it.
  [[nodiscard]] bool goes_wrong(std::span<const Batch> batches, std::size_t turn) const {
    auto& changes = subject_.tracer.changes;
    changes.clear();
    for (const auto& [step, suspects] : batches) {
      for (const Suspect& each : suspects) add_change(changes[step], traces_[step], each, kPoisons.at(turn));
    }
    for (auto& [step, each] : changes) {
      if (turn % 2 == 1) std::ranges::reverse(each.substitutes);
    }
    subject_.scan();
    return subject_.output_digest() != digest_ && !subject_.is_right();
  }

  static void add_change(Changes& changes, const Trace& trace, const Suspect& suspect, std::uint32_t poison) {
    const Event& event = trace.events[suspect.access.event];
    const std::uint32_t value = suspect.other.value_or(poison);
    if (suspect.kind != Suspect::Kind::LastWord) {
      changes.substitutes.push_back({event.actor, event.key, suspect.access.word, value});
    } else if (const auto location = locate(trace, suspect.access)) {
      changes.patches.push_back({location->memory, static_cast<std::uint64_t>(location->offset),
                                 trace.site(suspect.access.event).word_bytes, value});
    }
  }

  // A scan that takes its tiles by ticket does not run the same way twice, so a substitute may have met a sound read.
  // The last run counts only if every one that it met was a suspect there too.
  [[nodiscard]] bool are_still_suspects(const Batch& batch, bool in_lockstep) const {
    const Trace& again = subject_.tracer.traces.at(batch.step);
    const Order order(again);
    std::set<std::uint64_t> changed;
    std::set<std::uint64_t> suspected;
    for (const Suspect& each : batch.suspects) changed.insert(name_of_access(traces_[batch.step], each));
    for (const Suspect& each : find_suspects(again, order, in_lockstep && again.sites->may_count_on_lockstep))
      suspected.insert(name_of_access(again, each));
    bool has_met_any = false;
    for (std::size_t i = 0; i < again.events.size(); ++i) {
      const std::uint64_t name = name_of_access(again, {.access = {i}});
      if (again.site(i).words == 0 || !changed.contains(name)) continue;
      if (!suspected.contains(name)) return false;
      has_met_any = true;
    }
    return has_met_any;
  }

  const Subject& subject_;
  std::vector<Trace> traces_;
  std::uint64_t digest_ = 0;
  std::vector<Batch> batches_;
  std::vector<Batch> lane_batches_;  // What they would be if lanes did not run in step.
  Notes notes_;
};

}  // namespace

std::optional<Notes> sanitize(const Subject& subject) { return Investigation(subject).run(); }

}  // namespace scanbench::sanitizer
