#include "sanitizer/suspects.h"

#include <algorithm>
#include <span>
#include <unordered_map>

namespace scanbench::sanitizer {
namespace {

using Accesses = std::span<const Access>;

// Follows one word of memory through the phases of one workgroup.
class History {
 public:
  History(const Trace& trace, const Order& order, bool in_lockstep, std::vector<Suspect>& found)
      : trace_(trace), order_(order), in_lockstep_(in_lockstep), found_(found) {}

  void follow(Accesses all) {
    const Memory& memory = site(all[0]).memory;
    is_shared_ = memory.kind == Memory::Kind::Shared;
    first_value_.reset();
    if (memory.is_zeroed) first_value_ = 0;
    if (!is_shared_ && site(all[0]).kind != Site::Kind::Write) first_value_ = value(all[0]);
    settled_.clear();
    for (std::size_t start = 0, end = 0; start < all.size(); start = end) {
      while (end < all.size() && order_.phase(all[end].event) == order_.phase(all[start].event)) ++end;
      follow_phase(all.subspan(start, end - start));
    }
    if (!is_shared_) check_last_word();
  }

 private:
  [[nodiscard]] const Site& site(Access access) const { return trace_.site(access.event); }

  // Where the trace has no values, no two are taken to be the same.
  [[nodiscard]] std::uint32_t value(Access access) const {
    return trace_.sites->has_values ? trace_.events[access.event].value[access.word]
                                    : static_cast<std::uint32_t>(access.event + 1);
  }

  [[nodiscard]] bool before(Access a, Access b) const { return order_.is_before(a.event, b.event, in_lockstep_); }
  [[nodiscard]] bool races(Access a, Access b) const { return a != b && !before(a, b) && !before(b, a); }

  void follow_phase(Accesses phase) {
    stores_.clear();
    updates_.clear();
    for (const Access each : phase) {
      if (site(each).kind == Site::Kind::Write) stores_.push_back(each);
      if (site(each).kind == Site::Kind::Update) updates_.push_back(each);
    }
    for (const Access each : phase) {
      if (site(each).kind != Site::Kind::Write) check_read(each);
    }
    if (!stores_.empty()) settle();
  }

  // Of stores in the order of the trace, those that no other is sure to overwrite.
  [[nodiscard]] std::vector<Access> last_of(const std::vector<Access>& stores) const {
    std::vector<Access> last;
    const auto differs = [&](Access each) { return value(each) != value(stores.back()); };
    for (const Access store : stores) {
      const auto overwrites = [&](Access later) { return before(store, later); };
      // One that has the final value is no rival of it, which spares a thousand such stores a million comparisons.
      if (store == stores.back() || (differs(store) && std::none_of(stores.rbegin(), stores.rend(), overwrites)))
        last.push_back(store);
    }
    return last;
  }

  void settle() {
    settled_ = last_of(stores_);
    const auto update = std::ranges::find_if(updates_, [&](Access each) { return races(each, stores_.back()); });
    if (update != updates_.end()) settled_.push_back(*update);
  }

  void check_read(Access read) {
    earlier_.clear();
    std::optional<Access> racing;
    for (const Access store : stores_) {
      if (before(store, read)) {
        earlier_.push_back(store);
      } else if (!before(read, store) && (!racing || value(*racing) == value(read))) {
        racing = store;
      }
    }
    if (racing && value(*racing) != value(read)) return add(Suspect::Kind::Race, read, *racing, value(*racing));
    if (!site(read).is_atomic && check_against_updates(read)) return;

    if (earlier_.size() > 1) earlier_ = last_of(earlier_);
    const std::vector<Access>& sources = earlier_.empty() ? settled_ : earlier_;
    if (sources.empty()) return check_first_value(read, racing);
    const auto other = std::ranges::find_if(sources, [&](Access each) { return value(each) != value(read); });
    if (other == sources.end()) return;
    if (racing) return add(Suspect::Kind::Race, read, *racing, value(*other));
    if (sources.size() == 1) return;  // An atomic update or another workgroup has changed it.
    const Access rival = *other == sources.back() ? sources.front() : sources.back();
    found_.push_back({Suspect::Kind::Rivalry, read, *other, rival.event, value(*other)});
  }

  // An update's event has the value before it.
  bool check_against_updates(Access read) {
    const auto update = std::ranges::find_if(updates_, [&](Access each) { return races(each, read); });
    if (update == updates_.end()) return false;
    add(Suspect::Kind::Race, read, *update,
        value(*update) != value(read) ? std::optional(value(*update)) : std::nullopt);
    return true;
  }

  // For a read that no store is sure to come before.
  void check_first_value(Access read, std::optional<Access> racing) {
    if (racing && first_value_ != value(read)) add(Suspect::Kind::Race, read, *racing, first_value_);
    if (!racing && !first_value_ && is_shared_) add(Suspect::Kind::Unwritten, read, read, std::nullopt);
  }

  void check_last_word() {
    if (settled_.size() > 1 && site(settled_.back()).kind == Site::Kind::Write)
      found_.push_back({Suspect::Kind::LastWord, settled_[0], settled_[0], settled_.back().event, value(settled_[0])});
  }

  void add(Suspect::Kind kind, Access read, Access write, std::optional<std::uint32_t> other) {
    found_.push_back({kind, read, write, 0, other});
  }

  const Trace& trace_;
  const Order& order_;
  bool in_lockstep_;
  std::vector<Suspect>& found_;
  bool is_shared_ = false;
  std::optional<std::uint32_t> first_value_;  // Before the workgroup began, if that is known.
  std::vector<Access> settled_;               // The writes whose value it may have at the start of the phase.
  std::vector<Access> stores_, updates_;      // Of the phase.
  std::vector<Access> earlier_;               // Those stores that are sure to come before one read.
};

// Accesses of different widths are kept apart, since their values cannot be compared.
std::uint64_t word_key(const Event& event, const Site& site, const Location& location) {
  return std::uint64_t{location.memory} << 37 | static_cast<std::uint64_t>(location.offset) << 5 |
         site.word_bytes << 2 | event.traced_workgroup();
}

constexpr std::uint64_t kWorkgroupBits = 3;  // Of such a key.

// Two workgroups that store to one word. The later one is excused if it has read the word, as in a chain of carries.
std::optional<Suspect> overwriting(const Trace& trace, const Order& order, Accesses one, Accesses other) {
  if (one.back() > other.back()) std::swap(one, other);
  const auto stores = [&](Access each) {
    const Site& site = trace.site(each.event);
    return site.kind == Site::Kind::Write && !site.is_atomic && site.memory.kind != Memory::Kind::Shared;
  };
  const Access first = one.back();
  const Access second = other.back();
  if (!stores(first) || !std::ranges::all_of(other, stores) || order.may_be_chained(first.event, second.event))
    return std::nullopt;
  const std::uint32_t value = trace.events[first.event].value[trace.sites->has_values ? first.word : 0];
  if (trace.sites->has_values && value == trace.events[second.event].value[second.word]) return std::nullopt;
  return Suspect{Suspect::Kind::LastWord, first, first, second.event, value};
}

// Many scans load an array's last, partial vector whole. That cannot fault, and the guard's garbage shows any use of
// it.
bool ends_last_vector(const Trace& trace, Access access, const Location& location) {
  const Site& site = trace.site(access.event);
  const auto inside = static_cast<std::uint32_t>(location.offset % 16 / site.word_bytes);
  if (site.kind != Site::Kind::Read || site.memory.kind == Memory::Kind::Shared || inside > access.word) return false;
  const auto start = locate(trace, {access.event, access.word - inside});
  return start && !start->is_outside;
}

}  // namespace

std::vector<Suspect> find_suspects(const Trace& trace, const Order& order, bool in_lockstep) {
  std::vector<Suspect> found;
  std::unordered_map<std::uint64_t, std::vector<Access>> words;
  for (std::size_t i = 0; i < trace.events.size(); ++i) {
    const Site& site = trace.site(i);
    const bool is_robust = trace.is_robust && site.memory.kind == Memory::Kind::Binding;
    for (Access access{i, 0}; access.word < site.words; ++access.word) {
      const auto location = locate(trace, access);
      if (location && !location->is_outside) {
        words[word_key(trace.events[i], site, *location)].push_back(access);
      } else if (location && !is_robust && !ends_last_vector(trace, access, *location)) {
        found.push_back({site.kind == Site::Kind::Read ? Suspect::Kind::StrayRead : Suspect::Kind::StrayWrite, access});
      }
    }
  }
  History history(trace, order, in_lockstep, found);
  const auto phase_of = [&](Access each) { return order.phase(each.event); };
  for (auto& [key, accesses] : words) {
    if (!std::ranges::is_sorted(accesses, {}, phase_of)) std::ranges::stable_sort(accesses, {}, phase_of);
    history.follow(accesses);
    for (std::uint64_t other = key & ~kWorkgroupBits; other < key; ++other) {
      const auto suspect = words.contains(other) ? overwriting(trace, order, words.at(other), accesses) : std::nullopt;
      if (suspect) found.push_back(*suspect);
    }
  }
  std::ranges::sort(found, {}, &Suspect::access);
  return found;
}

}  // namespace scanbench::sanitizer
