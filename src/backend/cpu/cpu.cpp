#include "backend/cpu/cpu.h"

#include <chrono>
#include <cstring>

#include "backend/cpu/cpu_scan.h"
#include "backend/host_allowance.h"
#include "backend/host_block.h"
#include "problem/failure.h"
#include "problem/init.h"

namespace scanbench {
namespace {

class OwnBlock final : public HostBlock {
 public:
  explicit OwnBlock(std::uint64_t data_bytes) : memory_(new std::byte[guarded_bytes(data_bytes)]) {
    bytes_ = {memory_.get(), guarded_bytes(data_bytes)};
  }

  [[nodiscard]] std::byte* data() const { return &bytes_[kGuardBytes]; }

 private:
  std::unique_ptr<std::byte[]> memory_;  // A vector would zero it, on one core.
};

class CpuBaseline final : public Runner {
 public:
  CpuBaseline(const Problem& problem, std::uint64_t evict_bytes)
      : allowance_(problem, problem.array_bytes() + evict_bytes),
        problem_(problem),
        evict_bytes_(evict_bytes),
        scan_(cpu_scan_for(problem)),
        init_(init_element(problem)),
        staging_(kHostStagingBytes) {
    auto input = std::make_unique<OwnBlock>(problem.n * problem.input_bytes());
    auto output = std::make_unique<OwnBlock>(problem.output_room() * problem.output_bytes());
    auto heads = problem.segments.has_heads() ? std::make_unique<OwnBlock>(problem.heads_bytes()) : nullptr;
    auto count = problem.mode == Mode::Select ? std::make_unique<OwnBlock>(sizeof(std::uint32_t)) : nullptr;
    input_ = input->data();
    memory_ = {problem.placement == Placement::InPlace ? output->data() : input_, output->data(),
               heads ? heads->data() : nullptr, init_.empty() ? nullptr : init_.data(),
               count ? count->data() : nullptr};
    arrays_.count = std::move(count);
    arrays_.staging = staging_;
    arrays_.pieces.push_back({0, problem.n, std::move(input), std::move(output), std::move(heads)});
  }

  Arrays& arrays() override { return arrays_; }

  Timing run(std::uint32_t warm_ups, Cache cache) override {
    for (std::uint32_t i = 0; i < warm_ups; ++i) {
      restore();
      scan_(problem_, memory_);
    }
    restore();
    if (cache == Cache::Cold) evict();
    const auto start = std::chrono::steady_clock::now();
    scan_(problem_, memory_);
    const double ns = std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count();
    return {ns > 0 ? std::optional(ns) : std::nullopt, ns};
  }

 private:
  // In place, each scan begins with the input in the output.
  void restore() const {
    if (memory_.input != input_) std::memcpy(memory_.output, input_, problem_.n * problem_.input_bytes());
  }

  // Touches each cache line: memset would write around the caches. The buffer serves every case of the process.
  void evict() const {
    constexpr std::size_t kLineBytes = 64;
    static std::vector<std::uint8_t> victim;
    victim.resize(evict_bytes_);
    for (std::size_t at = 0; at < victim.size(); at += kLineBytes) ++victim[at];
  }

  HostAllowance allowance_;
  Problem problem_;
  std::uint64_t evict_bytes_;
  CpuScan scan_;
  std::vector<std::byte> init_;
  std::vector<std::byte> staging_;
  Arrays arrays_;
  const std::byte* input_;
  CpuMemory memory_{};
};

// It has nothing to compile, and each runner has its own arrays.
class CpuBackend final : public Backend {
 public:
  explicit CpuBackend(std::uint64_t evict_bytes) : evict_bytes_(evict_bytes) {}

  [[nodiscard]] std::unique_ptr<Program> compile(const Kernel& /*kernel*/, const Problem& /*problem*/,
                                                 const Choice& /*choice*/) const override {
    return std::make_unique<BuiltIn>();
  }
  std::unique_ptr<Workspace> open(const Problem& problem, Cache /*cache*/, const Limits& /*limits*/) override {
    return std::make_unique<Unshared>(problem, evict_bytes_);
  }

 private:
  struct BuiltIn final : Program {
    [[nodiscard]] bool runs_on_device() const override { return false; }
  };

  struct Unshared final : Workspace {
    Unshared(Problem to_scan, std::uint64_t to_evict) : problem(std::move(to_scan)), evict_bytes(to_evict) {}
    std::unique_ptr<Runner> make_runner(const Program& /*program*/, std::shared_ptr<KeptState>& /*kept*/) override {
      if (problem.is_custom()) throw Failure(Status::Unsupported, "an operator folder has no C++ for cpu to run");
      return std::make_unique<CpuBaseline>(problem, evict_bytes);
    }
    Problem problem;
    std::uint64_t evict_bytes;
  };

  std::uint64_t evict_bytes_;
};

}  // namespace

std::unique_ptr<Backend> make_cpu_backend(std::uint64_t evict_bytes) {
  return std::make_unique<CpuBackend>(evict_bytes);
}

}  // namespace scanbench
