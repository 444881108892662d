#include "worker/check.h"

#include <algorithm>
#include <cstring>

#include "platform/output_file.h"

namespace scanbench {
namespace {

constexpr double kUploadShare = 0.3;  // Of the time of one check.

std::uint64_t digest(Arrays& arrays, Side side) {
  std::uint64_t sum = 0;
  for (auto& piece : arrays.pieces) sum = sum * 0x9E3779B97F4A7C15 + (piece.*side)->digest();
  return sum;
}

std::string output_hash(Arrays& arrays) { return fmt::format("{:016x}", digest(arrays, &Piece::output)); }

bool holds_only(std::span<const std::byte> bytes, std::uint32_t word) {
  return std::memcmp(bytes.data(), &word, sizeof word) == 0 &&
         std::memcmp(bytes.data(), bytes.data() + sizeof word, bytes.size() - sizeof word) == 0;
}

}  // namespace

// A NaN in both float types. It changes with each check, so an unwritten element cannot be right by chance twice.
std::uint32_t Checker::poison() const { return (0x7FF5A000 + checks_ % 0x1000) | checks_ << 31; }

Data Checker::fresh_data() const { return exact_data(problem_, group_.order().seed ^ std::uint64_t{checks_} << 40); }

void Checker::check_fresh_data() { check_all(fresh_data(), false); }

void Checker::check_own_data() {
  const Group& order = group_.order();
  if (!order.input_path.empty()) return check_all(file_data(problem_, order.input_path), true);
  check_all(problem_.rounds() ? real_data(problem_, order.seed) : fresh_data(), true);
}

void Checker::check_all(Data data, bool is_own) {
  ++checks_;
  data_ = std::move(data);
  reference_.reset();
  loaded_.clear();
  group_.attempt_each([&](CaseRun& run) { check_case(run, is_own); });
  // A kernel that spoilt the input must not spoil the timing of the others.
  for (CaseRun* run : group_.live()) load(run->runner->arrays());
}

Transfer Checker::transfer(Arrays& arrays, Side side, std::uint64_t count) const {
  return {arrays, side, problem_.type, count, [this](double share) { group_.announcer().reach(share); }};
}

void Checker::load(Arrays& arrays) {
  if (loaded_.contains(&arrays)) return;
  const Stage stage(group_.announcer(), kUploadShare);
  for (auto& piece : arrays.pieces) piece.input->fill(~poison());
  upload_array(transfer(arrays, &Piece::input, problem_.n), [&](std::uint64_t first, std::span<std::byte> elements) {
    read_in_parallel(data_, problem_.type, first, elements);
  });
  loaded_[&arrays] = digest(arrays, &Piece::input);
}

void Checker::poison_and_run(CaseRun& run) {
  for (auto& piece : run.runner->arrays().pieces) piece.output->fill(poison());
  run.runner->poison_scratch(poison());
  group_.scan(run);
}

void Checker::check_case(CaseRun& run, bool is_own) {
  Arrays& arrays = run.runner->arrays();
  const auto& facts = run.runner->facts;
  const std::uint64_t outputs = facts.copies ? problem_.n : problem_.outputs();
  load(arrays);
  poison_and_run(run);
  check_input(arrays);
  run.runner->check_health();
  if (is_own && run.job->asked && !group_.worker().settings.save_output.empty()) save_output(arrays, outputs);

  if (!facts.copies && !reference_) reference_ = make_reference(problem_, data_);
  const auto copy = facts.copies ? make_copy_reference(problem_, data_) : nullptr;
  const Findings findings = compare(arrays, &Piece::output, copy ? *copy : *reference_, outputs, facts.tile);
  if (findings.bad_elements > 0) {
    const std::uint64_t piece = arrays.pieces[0].count;
    std::string place;
    if (run.variant.tile > 0) place = fmt::format(" (tile {}", findings.first_bad % piece / run.variant.tile);
    if (run.variant.tile > 0)
      place += arrays.pieces.size() > 1 ? fmt::format(" of piece {})", findings.first_bad / piece) : ")";
    throw Failure(Status::Wrong, "{} of {} elements {} wrong; the first is index {}{}: expected {}, actual {}{}",
                  findings.bad_elements, outputs, findings.bad_elements == 1 ? "is" : "are", findings.first_bad, place,
                  findings.expected, findings.actual,
                  checks_ > 1 ? "\nIt passed on other data first, so look for a race, for state kept between scans, or "
                                "for lost precision."
                              : "");
  }
  check_output_guards(arrays, outputs);

  if (is_own && is_float(problem_.type) && !facts.copies) {
    run.verified.max_error = findings.max_error;
    run.verified.output_hash = output_hash(arrays);
  }
}

Findings Checker::compare(Arrays& arrays, Side side, const Reference& reference, std::uint64_t count,
                          std::uint64_t tile) {
  const Stage stage(group_.announcer(), 1);
  Findings findings;
  download_array(transfer(arrays, side, count), [&](std::uint64_t first, std::span<std::byte> elements) {
    findings.add(reference.check(first, elements, tile));
  });
  return findings;
}

void Checker::check_output_guards(Arrays& arrays, std::uint64_t outputs) const {
  for (auto& piece : arrays.pieces) {
    const std::uint64_t written = std::min(piece.count, outputs - std::min(outputs, piece.first));
    for (const std::uint64_t offset : {std::uint64_t{0}, kGuardBytes + written * info(problem_.type).bytes}) {
      const auto guard = arrays.staging.first(kGuardBytes);
      piece.output->download(offset, guard);
      if (holds_only(guard, poison())) continue;
      throw Failure(Status::Wrong, "it wrote {} of the output{}", offset == 0 ? "before the start" : "past the end",
                    arrays.pieces.size() > 1 ? fmt::format("'s piece from index {}", piece.first) : "");
    }
  }
}

void Checker::check_input(Arrays& arrays) {
  if (digest(arrays, &Piece::input) == loaded_.at(&arrays)) return;
  loaded_.erase(&arrays);
  const Findings changes = compare(arrays, &Piece::input, *make_copy_reference(problem_, data_), problem_.n, 1);
  if (changes.bad_elements == 0) throw Failure(Status::Wrong, "it wrote just outside its input");
  throw Failure(Status::Wrong, "it changed its input in {} of {} elements; the first is index {}: it was {}, and is {}",
                changes.bad_elements, problem_.n, changes.first_bad, changes.expected, changes.actual);
}

void Checker::save_output(Arrays& arrays, std::uint64_t outputs) {
  Draft draft(group_.worker().settings.save_output);
  download_array(transfer(arrays, &Piece::output, outputs), [&](std::uint64_t /*first*/, std::span<std::byte> bytes) {
    draft.append({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  });
  draft.publish();
}

void Checker::check_reproducibility(std::uint32_t scans) {
  for (CaseRun* run : group_.live()) {
    if (run->verified.output_hash.empty()) continue;
    group_.attempt(*run, [&] {
      bool same = true;
      for (std::uint32_t i = 0; i < scans && same; ++i) {
        poison_and_run(*run);
        same = output_hash(run->runner->arrays()) == run->verified.output_hash;
      }
      run->verified.reproducible = same;
    });
  }
}

}  // namespace scanbench
