#include "cli/drawn_config.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/json.h"
#include "base/numbers.h"
#include "data/random.h"

namespace scanbench {
namespace {

constexpr std::uint64_t kUsualDrawBytes = 500'000'000;
constexpr std::uint64_t kLeastDrawBytes = 10'000;
constexpr std::uint64_t kMostDrawn = 2000;  // Their printed config is then well within the limit for a file.

// The random choices of one workload.
class Dice {
 public:
  Dice(std::uint64_t seed, std::uint64_t workload) : key_(draw(draw(seed, 0), workload)) {}

  std::uint64_t between(std::uint64_t low, std::uint64_t high) { return low + next() % (high - low + 1); }
  bool one_in(std::uint64_t count) { return between(1, count) == 1; }
  std::string one_of(const Names& names) { return names[between(0, names.size() - 1)]; }

  // The ratio's power is made of square roots, since those round alike everywhere, and pow does not.
  std::uint64_t on_log_scale(std::uint64_t low, std::uint64_t high) {
    double root = static_cast<double>(high + 1) / static_cast<double>(low);
    auto value = static_cast<double>(low);
    for (std::uint64_t bits = next() >> 16 << 16; bits != 0; bits <<= 1) {
      root = std::sqrt(root);
      if (bits >> 63 != 0) value *= root;
    }
    return std::min(static_cast<std::uint64_t>(value), high);
  }

 private:
  std::uint64_t next() { return draw(key_, rolls_++); }

  std::uint64_t key_;
  std::uint64_t rolls_ = 0;
};

// The counts of elements that make from 40% of the largest input to all of it.
struct CountRange {
  CountRange(std::uint64_t most_bytes, const std::string& type)
      : high(most_bytes / info(type_named(type)).bytes), low(high * 2 / 5) {}

  std::uint64_t high, low;
};

Names drawn_operators(const std::string& type) {
  Names names{"add", "add", "add", "max", "min", "mul"};
  if (type.ends_with("x2")) {
    names.insert(names.end(), 4, "affine");
  } else {
    names.emplace_back(type[0] == 'u' || type[0] == 'i' ? "xor" : "logaddexp");
  }
  return names;
}

Json mixed_workload(Dice& dice, std::uint64_t /*index*/, std::uint64_t most_bytes) {
  constexpr std::uint64_t kLongestSegment = 440'000;
  const std::string type = dice.one_of({"u32", "u32", "i32", "f32", "f32", "f32", "u64", "i64", "f64", "f16", "bf16",
                                        "bf16", "f32x2", "u32x2", "u32x4", "u32x16"});
  const std::string mode = dice.one_of(
      {"inclusive", "inclusive", "inclusive", "inclusive", "exclusive", "exclusive", "exclusive", "reduce", "select"});
  const CountRange counts(most_bytes, type);
  const std::uint64_t n = dice.between(counts.low, counts.high);
  Json workload = {{"type", type}, {"mode", mode}, {"n", n}};
  if (dice.one_in(4)) workload["direction"] = "reverse";
  if (mode == "select") {
    workload["keep"] = dice.one_of({"3%", "25%", "60%", "95%"});
    return workload;
  }
  workload["op"] = dice.one_of(drawn_operators(type));
  const bool reduces = mode == "reduce";
  const std::string segments =
      dice.one_of(reduces ? Names{"none", "rows", "rows"} : Names{"none", "rows", "rows", "flags", "keys"});
  if (segments != "none")
    workload["segments"] = fmt::format("{}:{}", segments, dice.on_log_scale(2, std::min(n, kLongestSegment)));
  if (!reduces && dice.one_in(4)) workload["placement"] = "in-place";
  return workload;
}

Json tensor_workload(Dice& dice, std::uint64_t index, std::uint64_t most_bytes) {
  constexpr std::uint64_t kLongestAxis = 10'000'000;
  const std::string type = std::array{"f32", "bf16", "i32"}[index % 3];
  const CountRange counts(most_bytes, type);
  while (true) {
    const std::uint64_t length = dice.on_log_scale(2, kLongestAxis);
    const std::uint64_t columns = dice.on_log_scale(2, kLongestAxis);
    const std::uint64_t batch = dice.between(counts.low, counts.high) / (length * columns);
    if (batch * length * columns >= counts.low)
      return {{"type", type}, {"shape", fmt::format("{}x{}x{}", batch, length, columns)}, {"axis", 1}};
  }
}

Json rows_workload(Dice& dice, std::uint64_t index, std::uint64_t most_bytes) {
  const CountRange counts(most_bytes, "f32");
  const std::uint64_t n = dice.between(counts.low, counts.high);
  const std::uint64_t length = dice.on_log_scale(2, n);
  const std::uint64_t rows = std::max(n / length, (counts.low + length - 1) / length);
  return {{"type", "f32"},
          {"mode", index % 2 == 0 ? "inclusive" : "reduce"},
          {"shape", fmt::format("{}x{}", rows, length)}};
}

Json sum_workload(Dice& dice, std::uint64_t index, std::uint64_t most_bytes) {
  const std::string type = index % 2 == 0 ? "f32" : "u64";
  const std::uint64_t most = CountRange(most_bytes, type).high;
  return {{"type", type}, {"cache", index % 4 < 2 ? "cold" : "warm"}, {"n", dice.on_log_scale(most / 250, most)}};
}

const Names kDrawKinds{"mixed", "tensors", "rows", "sums"};
constexpr std::array kDrawers{mixed_workload, tensor_workload, rows_workload, sum_workload};

template <typename Parse>
std::uint64_t number_in(const GivenOptions& flags, const std::string& name, std::uint64_t otherwise, Parse parse) {
  if (!flags.contains(name)) return otherwise;
  return in_context(flags.at(name).origin, [&] { return parse(flags.at(name).values[0]); });
}

std::uint64_t parse_draw_size(const std::string& text) {
  const std::uint64_t bytes = parse_size(text);
  if (bytes < kLeastDrawBytes) throw usage_error("it must be at least {} bytes, as in 10k or 20M", kLeastDrawBytes);
  return bytes;
}

// The index of the kind, and the count.
std::pair<std::size_t, std::uint64_t> parse_draw(const std::string& text) {
  const std::size_t colon = text.find(':');
  if (find_name(text, kDrawKinds)) throw usage_error("it needs a count, as in {}:30", folded(text));
  return {colon == std::string::npos ? 0 : choose_name(text.substr(0, colon), kDrawKinds, "kind"),
          parse_integer(text.substr(colon + 1), 1, kMostDrawn)};
}

}  // namespace

std::string drawn_config(const GivenOptions& flags) {
  const auto [kind, count] = in_context("--draw", [&] { return parse_draw(flags.at("draw").values[0]); });
  const std::uint64_t most_bytes = number_in(flags, "draw-size", kUsualDrawBytes, parse_draw_size);
  const std::uint64_t seed = number_in(flags, "seed", kDefaultSeed,
                                       [](const std::string& text) { return parse_integer(text, 0, UINT64_MAX); });
  Names lines;
  for (std::uint64_t i = 0; i < count; ++i) {
    Dice dice(seed, i);
    Json workload = {{"title", fmt::format("{} {}", kDrawKinds[kind], i + 1)}};
    workload.update(kDrawers.at(kind)(dice, i, most_bytes));
    lines.push_back(dump_json(workload));
  }
  return fmt::format(R"({{
  "kernel": "lookback",
  "profile": "none",
  "sample-time": 0.1,
  "seed": "{}",
  "workloads": [
    {}
  ]
}}
)",
                     seed, joined(lines, ",\n    "));
}

Names draw_choices() {
  Names choices;
  for (const std::string& kind : kDrawKinds) choices.push_back(kind + ":");
  return choices;
}

}  // namespace scanbench
