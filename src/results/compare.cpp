#include "results/compare.h"

#include <algorithm>
#include <map>
#include <regex>
#include <set>

#include "base/error.h"
#include "results/privacy.h"

namespace scanbench {
namespace {

struct Pair {
  const CaseResult* base = nullptr;
  const CaseResult* changed = nullptr;

  [[nodiscard]] const Case& id() const { return (base != nullptr ? base : changed)->id; }
};

// Of several rows for one key, a failure must not hide behind a pass.
bool outranks(const CaseResult& row, const CaseResult& other) {
  if (row.failed() != other.failed()) return row.failed();
  return row.measured() != nullptr && (other.measured() == nullptr || row.median_ns() < other.median_ns());
}

// By the name that they are matched under, in the order of the files.
std::vector<std::pair<std::string, Pair>> pairs_of(const std::vector<CaseResult>& base,
                                                   const std::vector<CaseResult>& changed, bool ignore_params) {
  std::vector<std::pair<std::string, Pair>> pairs;
  std::map<std::string, std::size_t> places;
  for (const auto& [rows, side] : {std::pair(&base, &Pair::base), std::pair(&changed, &Pair::changed)}) {
    for (const CaseResult& row : *rows) {
      Case key = row.id;
      if (ignore_params) key.params.clear();
      const auto [place, is_new] = places.emplace(key.name(), pairs.size());
      if (is_new) pairs.emplace_back(place->first, Pair());
      const CaseResult*& best = pairs[place->second].second.*side;
      if (best == nullptr || outranks(row, *best)) best = &row;
    }
  }
  return pairs;
}

// A pattern that matches nothing would leave out of the gate what its user meant it to cover.
std::set<std::string> names_matching(const std::string& pattern, const Names& names) {
  std::set<std::string> found;
  try {
    const std::regex regex(pattern, std::regex::icase | std::regex::nosubs);
    std::ranges::copy_if(names, std::inserter(found, found.end()),
                         [&](const std::string& name) { return std::regex_search(name, regex); });
  } catch (const std::regex_error& error) {
    throw usage_error(R"(--filter: "{}" is no regular expression: {} For any text, write .*)", pattern, error.what());
  }
  if (found.empty())
    throw usage_error(R"(--filter "{}" matches no case; they have names such as {})", pattern, names[0]);
  return found;
}

}  // namespace

std::size_t Comparison::count(Verdict verdict) const { return std::ranges::count(changes, verdict, &Change::verdict); }

int Comparison::exit_code() const {
  if (std::ranges::any_of(changes, &Change::counts_against)) return kFailed;
  return strict && std::ranges::any_of(changes, &Change::undecided) ? kInconclusive : kPassed;
}

bool Comparison::decided() const {
  const auto is_scan = [](const Change& change) { return change.gates() && change.role != Role::Copy; };
  const bool only_copies = std::ranges::all_of(changes, [](const Change& each) { return each.role == Role::Copy; });
  return std::ranges::any_of(changes, [&](const Change& change) {
    return (is_scan(change) || only_copies) && change.compared() && !change.undecided();
  });
}

std::vector<Change> compare_rows(const std::vector<CaseResult>& base, const std::vector<CaseResult>& changed,
                                 double threshold, bool ignore_params, const Names& filters) {
  const auto pairs = pairs_of(base, changed, ignore_params);
  // Every run has copy rows, so they count as common ground only where the base run has nothing else.
  const bool only_copies = std::ranges::all_of(base, [](const CaseResult& row) { return row.id.role() == Role::Copy; });
  if (std::ranges::none_of(pairs, [&](const auto& each) {
        const Pair& pair = each.second;
        return pair.base != nullptr && pair.changed != nullptr && (only_copies || pair.id().role() != Role::Copy);
      })) {
    throw usage_error("the two runs have no case in common; if only their --param differ, add --ignore-params");
  }

  Names names;
  for (const auto& [name, pair] : pairs) names.push_back(name);
  std::set<std::string> wanted;
  for (const std::string& pattern : filters.empty() ? Names{""} : filters) wanted.merge(names_matching(pattern, names));

  std::vector<Change> changes;
  Names copies;
  for (const auto& [name, pair] : pairs) {
    changes.emplace_back(judge(pair.base, pair.changed, {threshold, wanted.size()})).name = name;
    changes.back().note = public_text(changes.back().note, pair.id().kernel, {});  // Older files hold whole paths.
    copies.push_back(pair.id().its_copy().name());
  }
  put_in_context(changes, copies);
  std::erase_if(changes, [&](const Change& change) { return !wanted.contains(change.name); });
  return changes;
}

void put_in_context(std::vector<Change>& changes, const Names& copies) {
  std::map<std::string, const Change*> controls;
  for (std::size_t i = 0; i < changes.size(); ++i) {
    if (changes[i].role == Role::Copy) controls[copies[i]] = &changes[i];
  }
  for (std::size_t i = 0; i < changes.size(); ++i) {
    Change& change = changes[i];
    const Change* control = controls[copies[i]];
    const bool moved = change.verdict == Verdict::Slower || change.verdict == Verdict::Faster;
    if (!moved || change.role == Role::Copy || control == nullptr || control->verdict != change.verdict) continue;
    change.note += fmt::format("{}copy moved too, by {:+.1f}%: suspect the machine or the driver",
                               change.note.empty() ? "" : "; ", 100 * (control->new_ns / control->base_ns - 1));
  }
  std::ranges::stable_sort(changes, {}, &Change::verdict);
}

std::string describe(const Difference& from_base_to_new) {
  return fmt::format("the new run has another {}: {}, not {}", from_base_to_new.what, from_base_to_new.other,
                     from_base_to_new.one);
}

}  // namespace scanbench
