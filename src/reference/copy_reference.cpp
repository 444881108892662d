// The references whose outputs are inputs, bit for bit: all of them for a copy, and those that are not zero for select.
#include <fmt/format.h>

#include <cstring>
#include <string>
#include <vector>

#include "base/parallel.h"
#include "data/arrange.h"
#include "reference/chunked_reference.h"

namespace scanbench {
namespace {

std::string in_hex(const std::byte* element, std::size_t bytes) {
  std::string text = "0x";
  while (bytes-- > 0) text += fmt::format("{:02x}", std::to_integer<int>(element[bytes]));
  return text;
}

void compare(const std::byte* expected, const std::byte* actual, std::size_t bytes, std::size_t index,
             std::uint64_t step, Findings& findings) {
  if (std::memcmp(expected, actual, bytes) == 0 || findings.bad_elements++ > 0) return;
  findings.first_bad = index;
  findings.step = step;
  findings.expected = in_hex(expected, bytes);
  findings.actual = in_hex(actual, bytes);
}

class CopyReference final : public ChunkedReference {
 public:
  CopyReference(const Problem& problem, const Data& data) : ChunkedReference(problem, data) {}

 private:
  [[nodiscard]] Findings check_part(const Part& part) const override {
    const auto elements = read_chunk(part.chunk, part.skipped + part.count);
    const std::byte* input = &elements[part.skipped * bytes_];
    Findings findings;
    if (std::memcmp(input, part.output, part.count * bytes_) == 0) return findings;
    for (std::size_t i = 0; i < part.count; ++i) {
      compare(input + i * bytes_, part.at(i), bytes_, i, part.chunk * chunk_ + part.skipped + i, findings);
    }
    return findings;
  }
};

class SelectReference final : public ChunkedReference {
 public:
  SelectReference(const Problem& problem, const Data& data) : ChunkedReference(problem, data), is_kept_(problem) {
    std::vector<std::uint64_t> counts(chunks());
    parallel_for(chunks(), [&](std::size_t chunk) {
      const std::size_t length = length_of(chunk);
      const auto input = read_chunk(chunk, length);
      std::uint64_t count = 0;
      for (std::size_t i = 0; i < length; ++i) count += is_kept_(&input[i * bytes_]) ? 1 : 0;
      counts[chunk] = count;
    });
    set_outputs(counts);
  }

 private:
  [[nodiscard]] Findings check_part(const Part& part) const override {
    const auto input = read_chunk(part.chunk, length_of(part.chunk));
    Findings findings;
    for (std::size_t i = 0, kept = 0; kept < part.skipped + part.count; ++i) {
      if (!is_kept_(&input[i * bytes_]) || kept++ < part.skipped) continue;
      const std::size_t index = kept - 1 - part.skipped;
      compare(&input[i * bytes_], part.at(index), bytes_, index, part.chunk * chunk_ + i, findings);
    }
    return findings;
  }

  NonZero is_kept_;
};

}  // namespace

std::unique_ptr<Reference> make_copy_reference(const Problem& problem, const Data& data) {
  Problem forward = problem;
  forward.direction = Direction::Forward;
  return std::make_unique<CopyReference>(forward, data);
}

std::unique_ptr<Reference> make_select_reference(const Problem& problem, const Data& data) {
  return std::make_unique<SelectReference>(problem, data);
}

}  // namespace scanbench
