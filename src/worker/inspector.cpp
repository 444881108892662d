#include "worker/inspector.h"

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

bool output_holds_only(Arrays& arrays, const Piece& piece, std::uint64_t offset, std::size_t size, std::uint32_t word) {
  const auto bytes = arrays.staging.first(size);
  piece.output->download(offset, bytes);
  return std::memcmp(bytes.data(), &word, sizeof word) == 0 &&
         std::memcmp(bytes.data(), bytes.data() + sizeof word, size - sizeof word) == 0;
}

}  // namespace

std::uint64_t output_digest(const CaseRun& run) { return digest(run.runner->arrays(), &Piece::output); }

void Inspector::use(Contents contents) {
  contents_ = std::move(contents);
  reference_.reset();
  loaded_.clear();
}

std::uint64_t Inspector::outputs(const CaseRun& run) const {
  return run.runner->facts.copies ? problem_.n : problem_.outputs();
}

Transfer Inspector::transfer(Arrays& arrays, Side side, std::uint64_t count) const {
  return {arrays, side, problem_.type, count, [this](double share) { group_.announcer().reach(share); }};
}

void Inspector::load(const CaseRun& run) {
  Arrays& arrays = run.runner->arrays();
  if (loaded_.contains(&arrays)) return;
  const Stage stage(group_.announcer(), kUploadShare);
  for (auto& piece : arrays.pieces) piece.input->fill(contents_.garbage);
  upload_array(transfer(arrays, &Piece::input, problem_.n), [&](std::uint64_t first, std::span<std::byte> elements) {
    read_in_parallel(contents_.data, problem_.type, first, elements);
  });
  loaded_[&arrays] = digest(arrays, &Piece::input);
}

void Inspector::scan(CaseRun& run) {
  load(run);
  for (auto& piece : run.runner->arrays().pieces) piece.output->fill(contents_.poison);
  run.runner->poison_scratch(contents_.poison);
  group_.scan(run);
}

Findings Inspector::compare(const Transfer& elements, const Reference& reference, std::uint64_t tile) const {
  const Stage stage(group_.announcer(), 1);
  Findings findings;
  download_array(elements, [&](std::uint64_t first, std::span<std::byte> batch) {
    findings.add(reference.check(first, batch, tile));
  });
  return findings;
}

Findings Inspector::check_output(const CaseRun& run) {
  const auto& facts = run.runner->facts;
  const Transfer elements = transfer(run.runner->arrays(), &Piece::output, outputs(run));
  if (facts.copies) return compare(elements, *make_copy_reference(problem_, contents_.data), 1);
  if (!reference_) reference_ = make_reference(problem_, contents_.data);
  return compare(elements, *reference_, facts.tile);
}

bool Inspector::holds_poison(const CaseRun& run, std::uint64_t index) const {
  Arrays& arrays = run.runner->arrays();
  const Piece& piece = arrays.pieces.at(index / arrays.pieces[0].count);
  const std::size_t bytes = problem_.element_bytes();
  return output_holds_only(arrays, piece, kGuardBytes + (index - piece.first) * bytes, bytes, contents_.poison);
}

void Inspector::check_output_guards(const CaseRun& run) const {
  Arrays& arrays = run.runner->arrays();
  for (const Piece& piece : arrays.pieces) {
    const std::uint64_t written = std::min(piece.count, outputs(run) - std::min(outputs(run), piece.first));
    for (const std::uint64_t offset : {std::uint64_t{0}, kGuardBytes + written * problem_.element_bytes()}) {
      if (output_holds_only(arrays, piece, offset, kGuardBytes, contents_.poison)) continue;
      throw Failure(Status::Wrong, "a stray write: it wrote {} of the output{}",
                    offset == 0 ? "before the start" : "past the end",
                    arrays.pieces.size() > 1 ? fmt::format("'s piece from index {}", piece.first) : "");
    }
  }
}

void Inspector::check_input(const CaseRun& run) {
  Arrays& arrays = run.runner->arrays();
  if (digest(arrays, &Piece::input) == loaded_.at(&arrays)) return;
  loaded_.erase(&arrays);
  const Findings changes =
      compare(transfer(arrays, &Piece::input, problem_.n), *make_copy_reference(problem_, contents_.data), 1);
  if (changes.bad_elements == 0) throw Failure(Status::Wrong, "a stray write: it wrote just outside its input");
  throw Failure(Status::Wrong,
                "a stray write: it changed its input in {} of {} elements; the first is index {}: it was {}, and is {}",
                changes.bad_elements, problem_.n, changes.first_bad, changes.expected, changes.actual);
}

void Inspector::save_output(const CaseRun& run, const std::string& path) const {
  Draft draft(path);
  download_array(transfer(run.runner->arrays(), &Piece::output, outputs(run)),
                 [&](std::uint64_t /*first*/, std::span<std::byte> bytes) {
                   draft.append({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
                 });
  draft.publish();
}

}  // namespace scanbench
