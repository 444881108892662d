#include "worker/conformance.h"

#include <algorithm>
#include <set>

#include "worker/measure.h"

namespace scanbench {
namespace {

constexpr std::uint64_t kMostBytes = std::uint64_t{5} << 20;  // Of input. With the output and scratch, under 16 MiB.
constexpr std::uint64_t kLargePrime = 100'003;

// One case, verified at size after size until it fails.
class Trials {
 public:
  Trials(Rig& rig, Group group, const Case& spec) : rig_(rig), group_(std::move(group)), spec_(spec) {}

  Row run() {
    // Ragged tails, and a few dozen tiles.
    const std::uint64_t tile = tails(spec_.choice);
    const Row own = row_;
    if (!is_shader(spec_)) return finish(own);

    for (const auto& params : spec_.tuned) {
      Choice tuned = spec_.choice;
      tuned.preferred = params;
      tails(tuned);
    }

    // Three pieces, each of several dispatches, as on a device with very low limits.
    const std::uint64_t piece = 3 * tile + tile / 2;
    group_.ceilings = {{"allocation_bytes", guarded_bytes(piece * info(group_.problem.type).bytes)}, {"workgroups", 3}};
    verify_at(spec_.choice, {2 * piece + tile + 5});
    group_.ceilings.clear();

    // The smallest tile reaches the deepest levels.
    Choice smallest = spec_.choice;
    smallest.smallest = true;
    verify_at(smallest, {1});
    const std::uint64_t t = std::min(row_.tile, std::uint64_t{1} << 20);
    verify_at(smallest, {t + 1, t * t - 1, t * t, t * t + 1, t * t * t + 1});
    return finish(own);
  }

 private:
  std::uint64_t tails(const Choice& choice) {
    verify_at(choice, {1});
    const std::uint64_t t = std::max<std::uint64_t>(row_.tile, 1);
    verify_at(choice, {2, 3, 42, 128, t - 1, t, t + 1, 2 * t, 2 * t + 1, 3 * t + 1, 35 * t + 7, kLargePrime});
    return t;
  }

  void verify_at(const Choice& choice, const std::set<std::uint64_t>& sizes) {
    std::uint64_t passed = 0;
    for (const std::uint64_t n : sizes) {
      if (row_.status) return;
      if (n == 0 || n > kMostBytes / info(group_.problem.type).bytes) continue;
      row_ = verify(choice, n);
      if (row_.status == Status::Wrong) narrow(choice, passed, n);
      passed = n;
    }
  }

  // Bisects between a size that passes and one that does not.
  void narrow(const Choice& choice, std::uint64_t passed, std::uint64_t failed) {
    while (failed - passed > 1) {
      const std::uint64_t middle = passed + (failed - passed) / 2;
      Row row = verify(choice, middle);
      const bool fails = row.status == Status::Wrong;
      (fails ? failed : passed) = middle;
      if (fails) row_ = std::move(row);
    }
  }

  Row verify(const Choice& choice, std::uint64_t n) {
    Group one = group_;
    one.problem.n = n;
    one.cases = {spec_};
    one.cases[0].choice = choice;
    Row row = verify_group(rig_, one)[0];
    max_error_ = std::max(max_error_, row.max_error);
    if (row.reproducible) reproducible_ = reproducible_.value_or(true) && *row.reproducible;
    return row;
  }

  // A failure keeps its size. A pass stands for all sizes, and shows the case's own parameters.
  [[nodiscard]] Row finish(const Row& own) const {
    Row row = row_.status ? row_ : own;
    row.name = blank_row(group_, spec_).name;
    if (!row.failed()) row.problem.n = 0;
    row.max_error = max_error_;
    row.reproducible = reproducible_;
    row.output_hash.clear();
    return row;
  }

  Rig& rig_;
  Group group_;
  const Case& spec_;
  Row row_;  // The last that was verified, or the failure.
  std::optional<double> max_error_;
  std::optional<bool> reproducible_;
};

}  // namespace

std::vector<Row> conform_group(Rig& rig, const Group& group) {
  std::vector<Row> rows;
  for (const auto& spec : group.cases) rows.push_back(Trials(rig, group, spec).run());
  return rows;
}

}  // namespace scanbench
