#include "scan/own_operator.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "notation/error.h"
#include "sandbox/interpreter.h"
#include "scan/chunked_reference.h"
#include "scan/init.h"
#include "scan/parallel.h"
#include "scan/random.h"
#include "scan/segments.h"

namespace scanbench {
namespace {

template <typename Read>
auto run_task(const OwnOperator& own, const char* task, LuaValues values, Read read) {
  static const std::string harness = harness_code("operator.lua");
  values.insert({{"task", task}, {"fields", own.fields}, {"bytes", std::uint64_t{own.bytes}}});
  Interpreter interpreter;
  const LuaTable result = interpreter.call(harness, own.lua, values);
  if (result.has("error")) throw usage_error("the operator {}: {}", own.name, result.text("error"));
  return read(result);
}

std::string elements_in(const LuaTable& result) { return result.text("elements"); }

std::string as_text(const std::byte* bytes, std::size_t size) { return {reinterpret_cast<const char*>(bytes), size}; }

double lane_value(Type lane, const void* element, std::size_t index) {
  std::uint32_t word = 0;
  std::memcpy(&word, static_cast<const std::byte*>(element) + index * sizeof word, sizeof word);
  if (lane == Type::F32) return std::bit_cast<float>(word);
  return lane == Type::I32 ? static_cast<double>(static_cast<std::int32_t>(word)) : word;
}

class OwnReference final : public ChunkedReference {
 public:
  OwnReference(const Problem& problem, const Data& data)
      : ChunkedReference(problem, data), own_(problem_.own), heads_(chunks()), expected_(chunks()) {
    const std::vector<std::byte> init = init_element(problem);
    init_ = init.empty() ? own_.identity : as_text(init.data(), init.size());

    std::vector<std::string> totals(chunks());
    parallel_for(chunks(), [&](std::size_t chunk) {
      const std::size_t length = length_of(chunk);
      heads_[chunk] = std::string(length, '\0') + (chunk + 1 == chunks() ? '\1' : '\0');
      for (const auto start : segment_starts(problem_, data_, chunk * chunk_, length + (chunk + 1 < chunks() ? 1 : 0)))
        heads_[chunk][start] = 1;
      if (chunk + 1 < chunks()) totals[chunk] = scan(own_.identity, input_of(chunk), heads_[chunk], false);
    });
    std::vector<std::string> carries{init_};
    for (std::size_t chunk = 0; chunk + 1 < chunks(); ++chunk) {
      const bool restarts = heads_[chunk].find('\1') < chunk_;
      carries.push_back(restarts ? totals[chunk] : scan(carries.back(), totals[chunk], {'\0'}, false));
    }
    std::vector<std::uint64_t> counts(chunks());
    parallel_for(chunks(), [&](std::size_t chunk) {
      expected_[chunk] = outputs_of(chunk, carries[chunk]);
      counts[chunk] = expected_[chunk].size() / bytes_;
    });
    set_outputs(counts);
  }

 private:
  [[nodiscard]] std::string input_of(std::size_t chunk) const {
    return as_text(read_chunk(chunk, length_of(chunk)).data(), length_of(chunk) * bytes_);
  }

  // Every inclusive result, or only the last.
  [[nodiscard]] std::string scan(const std::string& carry, const std::string& input, const std::string& heads,
                                 bool keeps) const {
    const LuaValues values{
        {"carry", carry}, {"input", input}, {"heads", heads}, {"init", init_}, {"keeps", std::uint64_t{keeps}}};
    return run_task(own_, "scan", values, elements_in);
  }

  [[nodiscard]] std::string outputs_of(std::size_t chunk, const std::string& carry) const {
    const std::string& heads = heads_[chunk];
    const std::string running = carry + scan(carry, input_of(chunk), heads, true);
    std::string outputs;
    for (std::size_t i = 0; i < length_of(chunk); ++i) {
      if (problem_.mode == Mode::Exclusive) {
        outputs += heads[i] != 0 ? init_ : running.substr(i * bytes_, bytes_);
      } else if (problem_.mode == Mode::Inclusive || heads[i + 1] != 0) {
        outputs += running.substr((i + 1) * bytes_, bytes_);
      }
    }
    return outputs;
  }

  [[nodiscard]] Findings check_part(const Part& part) const override {
    Findings findings;
    for (std::size_t i = 0; i < part.count; ++i) {
      for (std::size_t lane = 0; lane < own_.lanes.size(); ++lane) {
        const auto& [place, type] = own_.lanes[lane];
        const double expected = lane_value(type, &expected_[part.chunk][(part.skipped + i) * bytes_], lane);
        const double actual = lane_value(type, part.at(i), lane);
        const bool rounds = type == Type::F32 && std::isfinite(expected);
        const double allowed = rounds ? own_.tolerance * std::max(1.0, std::abs(expected)) : 0;
        if (actual == expected || std::abs(actual - expected) <= allowed) continue;
        if (findings.bad_elements++ > 0) break;
        findings.first_bad = i;
        findings.step = part.chunk * chunk_ + part.skipped + i;
        findings.expected = fmt::format("{} in {}", expected, place);
        findings.actual = fmt::format("{}", actual);
        break;
      }
    }
    return findings;
  }

  const OwnOperator& own_;
  std::string init_;
  std::vector<std::string> heads_;  // Of each chunk: a byte for each step, and one for the step after it.
  std::vector<std::string> expected_;
};

}  // namespace

void check_laws(OwnOperator& own) {
  run_task(own, "laws", {}, [&](const LuaTable& result) {
    own.identity = result.text("identity");
    own.tolerance = std::get<double>(result.number("tolerance"));
  });
}

Data own_data(const Problem& problem, std::uint64_t seed) {
  const std::string pool = run_task(problem.own, "samples", {{"seed", draw(seed, 0) / 2}}, elements_in);
  return {[pool, seed, bytes = problem.element_bytes()](std::uint64_t first, std::span<std::byte> elements) {
    for (std::size_t i = 0; i < elements.size() / bytes; ++i)
      std::memcpy(&elements[i * bytes], &pool[draw(seed, first + i) % (pool.size() / bytes) * bytes], bytes);
  }};
}

std::unique_ptr<Reference> make_own_reference(const Problem& problem, const Data& data) {
  return std::make_unique<OwnReference>(problem, data);
}

}  // namespace scanbench
