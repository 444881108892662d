#include "gpu/workspace.h"

#include <algorithm>
#include <numeric>

namespace scanbench {
namespace {

class DeviceBlock final : public Block {
 public:
  DeviceBlock(Harness& harness, const Buffer& buffer) : harness_(harness), buffer_(buffer) {}

  void upload(std::uint64_t offset, std::span<std::byte> bytes) override { harness_.upload(buffer_, offset, bytes); }
  void download(std::uint64_t offset, std::span<std::byte> bytes) override {
    harness_.download(buffer_, offset, bytes);
  }
  std::uint64_t digest() override { return harness_.digest(buffer_); }
  void fill(std::uint32_t word) override {
    harness_.device().submit([&](VkCommandBuffer commands) { buffer_.fill(commands, word); });
  }

 private:
  Harness& harness_;
  const Buffer& buffer_;
};

}  // namespace

Workspace::Workspace(Harness& harness, const Problem& problem, const Limits& limits)
    : harness_(harness), problem_(problem), limits_(limits), arrays_{{}, harness.staging()} {}

void Workspace::admit(const Plan& plan) {
  std::vector<std::uint64_t> work_bytes = plan.work_bytes;
  work_bytes.resize(std::max(work_bytes.size(), work_.size()));
  for (std::size_t i = 0; i < work_.size(); ++i) work_bytes[i] = std::max(work_bytes[i], work_[i].bytes());
  const std::uint64_t state_bytes = std::reduce(plan.state_bytes.begin(), plan.state_bytes.end(), state_bytes_);
  require_memory(harness_.reserved_bytes() + array_bytes(problem_, limits_) + state_bytes +
                     std::reduce(work_bytes.begin(), work_bytes.end()),
                 limits_);

  if (arrays_.pieces.empty()) allocate_arrays();
  for (std::size_t i = 0; i < work_bytes.size(); ++i) {
    if (i == work_.size()) work_.emplace_back(harness_.device(), work_bytes[i]);
    if (work_[i].bytes() < work_bytes[i]) work_[i] = Buffer(harness_.device(), work_bytes[i]);
  }
  state_bytes_ = state_bytes;
}

void Workspace::allocate_arrays() {
  const auto counts = piece_counts(problem_, limits_);
  std::vector<Buffer> input;
  std::vector<Buffer> output;
  for (const std::uint64_t count : counts) {
    input.emplace_back(harness_.device(), guarded_bytes(count * info(problem_.type).bytes));
    output.emplace_back(harness_.device(), input.back().bytes());
  }
  input_ = std::move(input);
  output_ = std::move(output);
  for (std::size_t i = 0; i < counts.size(); ++i) {
    arrays_.pieces.push_back({i * counts[0], counts[i], std::make_unique<DeviceBlock>(harness_, input_[i]),
                              std::make_unique<DeviceBlock>(harness_, output_[i])});
  }
}

const Buffer& Workspace::buffer(const Region& region) const {
  if (region.buffers == Buffers::Work) return work_.at(region.index);
  return (region.buffers == Buffers::Input ? input_ : output_).at(region.index);
}

}  // namespace scanbench
