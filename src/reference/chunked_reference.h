// What all references share. They see the array in the order of the scan, as steps from 0 to n - 1, and in chunks.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "reference/reference.h"

namespace scanbench {

class ChunkedReference : public Reference {
 public:
  [[nodiscard]] std::uint64_t outputs() const final { return outputs_before_.back(); }
  [[nodiscard]] Findings check(std::uint64_t first, std::span<const std::byte> output, std::uint64_t tile) const final;

 protected:
  // Until a subclass says otherwise, each step has one output.
  ChunkedReference(const Problem& problem, const Data& data);

  // Outputs that come from one chunk, in the order in which they do.
  struct Part {
    std::uint64_t chunk;
    std::size_t skipped;  // Outputs of the chunk before the part.
    std::size_t count;
    const std::byte* output;
    std::ptrdiff_t stride;  // In bytes. Negative if the outputs are stored last first.
    std::uint64_t tile;

    [[nodiscard]] const std::byte* at(std::size_t i) const { return output + static_cast<std::ptrdiff_t>(i) * stride; }
  };

  // Gives first_bad as an index into the part.
  [[nodiscard]] virtual Findings check_part(const Part& part) const = 0;

  [[nodiscard]] std::size_t chunks() const { return outputs_before_.size() - 1; }
  [[nodiscard]] std::size_t length_of(std::uint64_t chunk) const;
  void set_outputs(const std::vector<std::uint64_t>& of_each_chunk);

  [[nodiscard]] std::vector<std::byte> read_chunk(std::uint64_t chunk, std::size_t count) const;

  const Problem problem_;
  const std::size_t bytes_;
  const std::size_t chunk_;  // In elements.
  const Data data_;

 private:
  Reader read_steps_;
  std::vector<std::uint64_t> outputs_before_;  // For each chunk; then all.
};

}  // namespace scanbench
