// The standard library's scan on one core.
#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstring>
#include <functional>
#include <numeric>
#include <string_view>

#include "baseline/baselines.h"
#include "platform/system.h"
#include "scan/failure.h"
#include "scan/operators.h"
#include "scan/parallel.h"

namespace scanbench {
namespace {

constexpr std::size_t kStagingBytes = std::size_t{16} << 20;

class HostBlock final : public Block {
 public:
  explicit HostBlock(std::uint64_t data_bytes) : size_(guarded_bytes(data_bytes)), bytes_(new std::byte[size_]) {}

  [[nodiscard]] std::byte* data() const { return &bytes_[kGuardBytes]; }

  void upload(std::uint64_t offset, std::span<std::byte> bytes) override {
    std::memcpy(&bytes_[offset], bytes.data(), bytes.size());
  }
  void download(std::uint64_t offset, std::span<std::byte> bytes) override {
    std::memcpy(bytes.data(), &bytes_[offset], bytes.size());
  }

  void fill(std::uint32_t word) override {
    for_each_chunk([&](std::size_t /*chunk*/, std::span<std::byte> bytes) {
      std::fill_n(reinterpret_cast<std::uint32_t*>(bytes.data()), bytes.size() / sizeof word, word);
    });
  }

  std::uint64_t digest() override {
    std::atomic<std::uint64_t> sum = 0;
    for_each_chunk([&](std::size_t chunk, std::span<std::byte> bytes) {
      sum +=
          std::hash<std::string_view>()({reinterpret_cast<const char*>(bytes.data()), bytes.size()}) * (2 * chunk + 1);
    });
    return sum;
  }

 private:
  void for_each_chunk(const std::function<void(std::size_t, std::span<std::byte>)>& action) const {
    parallel_for((size_ + kStagingBytes - 1) / kStagingBytes, [&](std::size_t chunk) {
      action(chunk, {&bytes_[chunk * kStagingBytes], std::min(kStagingBytes, size_ - chunk * kStagingBytes)});
    });
  }

  std::size_t size_;
  std::unique_ptr<std::byte[]> bytes_;  // A vector would zero it, on one core.
};

using Scan = void (*)(const Problem&, const std::byte*, std::byte*);

template <typename Operator, std::size_t kLanes>
void standard_scan(const Problem& problem, const std::byte* input, std::byte* output) {
  using Element = std::array<typename Operator::Value, kLanes>;
  const auto combine = [](Element left, const Element& right) {
    for (std::size_t lane = 0; lane < kLanes; ++lane) left[lane] = Operator::combine(left[lane], right[lane]);
    return left;
  };
  Element identity;
  identity.fill(Operator::identity());
  const auto* first = reinterpret_cast<const Element*>(input);
  auto* result = reinterpret_cast<Element*>(output);
  if (problem.mode == Mode::Inclusive) std::inclusive_scan(first, first + problem.n, result, combine);
  if (problem.mode == Mode::Exclusive) std::exclusive_scan(first, first + problem.n, result, identity, combine);
  if (problem.mode == Mode::Reduce) *result = std::accumulate(first, first + problem.n, identity, combine);
}

Scan scan_for(const Problem& problem) {
  return visit_constants(problem.type, problem.op, [](auto type, auto op) -> Scan {
    using Operator = OperatorFor<type(), op()>;
    return standard_scan<Operator, info(type()).bytes / sizeof(typename Operator::Value)>;
  });
}

class CpuBaseline final : public Runner {
 public:
  CpuBaseline(const Problem& problem, std::uint64_t evict_bytes)
      : problem_(problem), evict_bytes_(evict_bytes), scan_(scan_for(problem)), staging_(kStagingBytes) {
    auto input = std::make_unique<HostBlock>(problem.n * problem.element_bytes());
    auto output = std::make_unique<HostBlock>(problem.n * problem.element_bytes());
    input_ = input->data();
    output_ = output->data();
    arrays_.staging = staging_;
    arrays_.pieces.push_back({0, problem.n, std::move(input), std::move(output)});
    facts.on_device = false;
  }

  Arrays& arrays() override { return arrays_; }

  Timing run(std::uint32_t lead_in, Cache cache) override {
    for (std::uint32_t i = 0; i < lead_in; ++i) scan_(problem_, input_, output_);
    if (cache == Cache::Cold) evict();
    const auto start = std::chrono::steady_clock::now();
    scan_(problem_, input_, output_);
    const double ns = std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count();
    return {ns > 0 ? std::optional(ns) : std::nullopt, ns};
  }

 private:
  // Touches each cache line: memset would write around the caches. The buffer serves every case of the process.
  void evict() const {
    constexpr std::size_t kLineBytes = 64;
    static std::vector<std::uint8_t> victim;
    victim.resize(evict_bytes_);
    for (std::size_t at = 0; at < victim.size(); at += kLineBytes) ++victim[at];
  }

  Problem problem_;
  std::uint64_t evict_bytes_;
  Scan scan_;
  std::vector<std::byte> staging_;
  Arrays arrays_;
  const std::byte* input_;
  std::byte* output_;
};

}  // namespace

std::unique_ptr<Runner> make_cpu_baseline(const Problem& problem, std::uint64_t evict_bytes) {
  const std::uint64_t needed = 2 * problem.n * problem.element_bytes() + evict_bytes;
  const std::uint64_t available = host_memory_bytes() / 4 * 3;
  if (needed > available) {
    throw Failure(Status::Unsupported, "it needs {} bytes of host memory, and {} bytes are available", needed,
                  available);
  }
  return std::make_unique<CpuBaseline>(problem, evict_bytes);
}

}  // namespace scanbench
