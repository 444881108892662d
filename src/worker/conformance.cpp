#include "worker/conformance.h"

#include <algorithm>
#include <set>

#include "worker/measure.h"

namespace scanbench {
namespace {

constexpr std::uint64_t kMostBytes = std::uint64_t{5} << 20;  // Of input. With the output and scratch, under 16 MiB.
constexpr std::uint64_t kLargePrime = 100'003;
constexpr double kUsualSizes = 21;

// One case, verified at size after size until it fails.
class Trials {
 public:
  Trials(Worker& worker, Group group, const Job& job) : worker_(worker), group_(std::move(group)), job_(job) {}

  Row run() {
    // Ragged tails, and a few dozen tiles.
    const std::uint64_t tile = tails(job_);
    const VariantFacts own = row_.variant;
    if (!is_shader(job_.id.role())) return finish(own);

    for (const auto& params : job_.tuned) {
      Job tuned = job_;
      tuned.preferred = params;
      tails(tuned);
    }

    // Three pieces, each of several dispatches, as on a device with very low limits.
    const std::uint64_t piece = 3 * tile + tile / 2;
    group_.ceilings = {{"allocation_bytes", guarded_bytes(piece * element_bytes())}, {"workgroups", 3}};
    verify_at(job_, {2 * piece + tile + 5});
    group_.ceilings.clear();

    // The smallest tile reaches the deepest levels.
    Job smallest = job_;
    smallest.smallest = true;
    verify_at(smallest, {1});
    const std::uint64_t t = std::min(row_.variant.tile, std::uint64_t{1} << 20);
    verify_at(smallest, {t + 1, t * t - 1, t * t, t * t + 1, t * t * t + 1});
    return finish(own);
  }

 private:
  [[nodiscard]] std::uint64_t element_bytes() const { return info(job_.id.problem.type).bytes; }

  static bool is_wrong(const Row& row) { return row.failed() && row.failure()->status == Status::Wrong; }

  std::uint64_t tails(const Job& job) {
    verify_at(job, {1});
    const std::uint64_t t = std::max<std::uint64_t>(row_.variant.tile, 1);
    verify_at(job, {2, 3, 42, 128, t - 1, t, t + 1, 2 * t, 2 * t + 1, 3 * t + 1, 35 * t + 7, kLargePrime});
    return t;
  }

  void verify_at(const Job& job, const std::set<std::uint64_t>& sizes) {
    std::uint64_t passed = 0;
    for (const std::uint64_t n : sizes) {
      if (row_.failure() != nullptr) return;
      if (n == 0 || n > kMostBytes / element_bytes()) continue;
      row_ = verify(job, n);
      if (is_wrong(row_)) narrow(job, passed, n);
      passed = n;
    }
  }

  // Bisects between a size that passes and one that does not.
  void narrow(const Job& job, std::uint64_t passed, std::uint64_t failed) {
    while (failed - passed > 1) {
      const std::uint64_t middle = passed + (failed - passed) / 2;
      Row row = verify(job, middle);
      (is_wrong(row) ? failed : passed) = middle;
      if (is_wrong(row)) row_ = std::move(row);
    }
  }

  Row verify(const Job& job, std::uint64_t n) {
    const Stage stage(worker_.announcer, 1 / kUsualSizes / static_cast<double>(1 + job_.tuned.size()));
    Group one = group_;
    one.jobs = {job};
    one.jobs[0].id.problem.n = n;
    Row row = verify_group(worker_, one)[0];
    if (const Verified* verified = row.verified()) {
      all_.max_error = std::max(all_.max_error, verified->max_error);
      if (verified->reproducible) all_.reproducible = all_.reproducible.value_or(true) && *verified->reproducible;
    }
    return row;
  }

  // A failure keeps its size. A pass stands for all sizes, and shows the case's own parameters.
  [[nodiscard]] Row finish(const VariantFacts& own) const {
    if (row_.failure() == nullptr) return {job_.id, own, all_};
    Failed failure = *row_.failure();
    if (row_.failed()) failure.at_n = row_.id.problem.n;
    return {job_.id, row_.variant, failure};
  }

  Worker& worker_;
  Group group_;
  const Job& job_;
  Row row_{.outcome = Verified()};  // The last that was verified, or the failure.
  Verified all_;
};

}  // namespace

std::vector<Row> conform_group(Worker& worker, const Group& group) {
  std::vector<Row> rows;
  for (const Job& job : group.jobs) {
    const Stage stage(worker.announcer, 1.0 / static_cast<double>(group.jobs.size()));
    rows.push_back(Trials(worker, group, job).run());
  }
  return rows;
}

}  // namespace scanbench
