#include "base/numbers.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cctype>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstdlib>

#include "base/error.h"
#include "base/names.h"

namespace scanbench {
namespace {

constexpr std::size_t kLongestSize = 100;
constexpr std::uint64_t kTooLarge = std::uint64_t{1} << 62;  // Products stop here, so sums of two cannot wrap.
constexpr std::string_view kForms = "write it like 100000000, 1e8, 100M, 64Ki, 2^28 or 2^20+1";

struct Unit {
  std::string_view suffix;
  std::uint64_t factor;
};
constexpr std::array<Unit, 7> kUnits{
    {{"", 1}, {"k", 1000}, {"m", 1'000'000}, {"g", 1'000'000'000}, {"ki", 1 << 10}, {"mi", 1 << 20}, {"gi", 1 << 30}}};

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

std::uint64_t times(std::uint64_t a, std::uint64_t b) { return b != 0 && a > kTooLarge / b ? kTooLarge : a * b; }

std::uint64_t power(std::uint64_t base, std::uint64_t exponent) {
  std::uint64_t result = 1;
  for (std::uint64_t i = 0; i < std::min<std::uint64_t>(exponent, 64); ++i) result = times(result, base);
  return result;
}

std::uint64_t to_number(std::string_view digits) {
  std::uint64_t value = 0;
  for (const char digit : digits) value = std::min(times(value, 10) + (digit - '0'), kTooLarge);
  return value;
}

// Reads a size from left to right, in exact integer arithmetic.
class SizeReader {
 public:
  explicit SizeReader(std::string_view text) : rest_(text) {}

  std::uint64_t read() {
    if (take("-")) throw usage_error("a size cannot be negative");
    std::uint64_t size = term();
    while (!rest_.empty()) {
      const bool adds = take("+");
      if (!adds && !take("-")) throw usage_error("it is not a size; {}", kForms);
      const std::uint64_t other = term();
      if (size >= kTooLarge) break;
      if (!adds && other > size) throw usage_error("a size cannot be negative");
      size = adds ? size + other : size - other;
    }
    if (size == 0) throw usage_error("a size cannot be 0; the smallest is 1");
    if (size > kMaxSize) throw usage_error("it is over the limit of 2^40 elements");
    return size;
  }

 private:
  bool take(std::string_view token) {
    skip_spaces();
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void skip_spaces() { rest_.remove_prefix(std::min(rest_.find_first_not_of(' '), rest_.size())); }

  std::string digits() {
    skip_spaces();
    std::string found;
    for (; !rest_.empty() && (is_digit(rest_[0]) || (rest_[0] == '_' && !found.empty())); rest_.remove_prefix(1)) {
      if (rest_[0] != '_') found += rest_[0];
    }
    if (found.empty()) throw usage_error("it is not a size; {}", kForms);
    return found;
  }

  std::uint64_t unit() {
    skip_spaces();
    const std::string_view suffix = rest_.substr(0, rest_.find_first_not_of("abcdefghijklmnopqrstuvwxyz"));
    rest_.remove_prefix(suffix.size());
    const auto* known = std::ranges::find(kUnits, suffix, &Unit::suffix);
    if (known != kUnits.end()) return known->factor;
    if (suffix.ends_with("b") || suffix.ends_with("bytes")) {
      throw usage_error("sizes count elements, not bytes; {}", kForms);
    }
    throw usage_error("it is not a size; {}", kForms);
  }

  std::uint64_t term() {
    const std::string whole = digits();
    if (take("^")) return power(to_number(whole), to_number(digits()));

    std::string mantissa = whole + (take(".") ? digits() : "");
    auto exponent = -static_cast<std::int64_t>(mantissa.size() - whole.size());
    if (take("e")) {
      const int sign = take("-") ? -1 : 1;
      if (sign > 0) take("+");
      exponent += sign * static_cast<std::int64_t>(std::min<std::uint64_t>(to_number(digits()), 1000));
    }
    for (; mantissa.ends_with('0'); ++exponent) mantissa.pop_back();

    std::uint64_t value = to_number(mantissa);
    std::uint64_t factor = unit();
    for (; exponent < 0; ++exponent) {
      for (const std::uint64_t prime : {2, 5}) {
        std::uint64_t& multiple = factor % prime == 0 ? factor : value;
        if (multiple % prime != 0 || multiple == kTooLarge)
          throw usage_error("it is a fraction; sizes count whole elements");
        multiple /= prime;
      }
    }
    return times(times(value, factor), power(10, exponent));
  }

  std::string_view rest_;
};

void refuse_digit_groups(const Names& items) {
  const auto is_number = [](const std::string& item, std::size_t shortest) {
    return item.size() >= shortest && item.size() <= 3 && std::ranges::all_of(item, is_digit);
  };
  const auto is_group = [&](const std::string& item) { return is_number(item, 3); };
  const auto is_padded_group = [&](const std::string& item) { return is_group(item) && item[0] == '0'; };
  if (items.size() < 2) return;
  if ((is_number(items[0], 1) && std::all_of(items.begin() + 1, items.end(), is_group)) ||
      std::any_of(items.begin() + 1, items.end(), is_padded_group)) {
    throw usage_error(R"("{}" could be one number or {}. For one, write {}; for several, write --n {})",
                      joined(items, ","), items.size(), joined(items, "_"), joined(items, " --n "));
  }
}

void append_range(std::string_view text, std::vector<std::uint64_t>& sizes) {
  const std::size_t dots = text.find("..");
  const std::size_t colon = std::min(text.find(':', dots), text.size());
  const std::uint64_t first = parse_size(text.substr(0, dots));
  const std::uint64_t last = parse_size(text.substr(dots + 2, colon - dots - 2));
  const std::string step = colon < text.size() ? folded(text.substr(colon + 1)) : "x2";
  if (first > last) throw usage_error(R"(the range "{}" runs backwards; put the smaller size first)", text);

  const bool multiplies = step.starts_with('x');
  const std::uint64_t amount = multiplies || step.starts_with('+') ? parse_size(step.substr(1)) : 0;
  if (amount < (multiplies ? 2 : 1)) throw usage_error(R"(the step of "{}" must be like :x4 or :+1e6)", text);
  for (std::uint64_t size = first; size < last && sizes.size() <= kMaxCases;
       size = multiplies ? times(size, amount) : size + amount) {
    sizes.push_back(size);
  }
  sizes.push_back(last);
}

bool read_whole(const std::string& text, std::uint64_t& value) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size();
}

}  // namespace

// Apple's standard library has no from_chars for floats. The tool never leaves the C locale.
std::optional<double> as_real(const std::string& text) {
  if (text.starts_with('+') || text.find_first_of("xX \t\n") != std::string::npos) return std::nullopt;
  char* end = nullptr;
  errno = 0;
  const double value = std::strtod(text.c_str(), &end);
  const bool is_lost = errno == ERANGE && (value == 0 || std::isinf(value));
  return text.empty() || is_lost || end != text.data() + text.size() ? std::nullopt : std::optional(value);
}

std::uint64_t parse_size(std::string_view text) {
  if (text.size() > kLongestSize) throw usage_error("a size of {} characters is too long", text.size());
  const std::string lower = folded(text);
  return in_context('"' + trimmed(text) + '"', [&] { return SizeReader(lower).read(); });
}

std::vector<std::uint64_t> parse_sizes(std::string_view text) {
  const Names items = split(text, ',');
  refuse_digit_groups(items);
  std::vector<std::uint64_t> sizes;
  for (const auto& item : items) {
    if (item.find("..") == std::string::npos) {
      sizes.push_back(parse_size(item));
    } else {
      append_range(item, sizes);
    }
    if (sizes.size() > kMaxCases) throw usage_error("the sizes pass the limit of {} cases in a sweep", kMaxCases);
  }
  return sizes;
}

std::uint64_t parse_integer(std::string_view text, std::uint64_t lowest, std::uint64_t highest) {
  std::uint64_t value = 0;
  if (read_whole(trimmed(text), value) && value >= lowest && value <= highest) return value;
  throw usage_error(R"("{}" is not a whole number from {} to {})", text, lowest, highest);
}

double parse_real(std::string_view text, double lowest, double highest) {
  if (const auto value = as_real(trimmed(text)); value && *value >= lowest && *value <= highest) return *value;
  throw usage_error(R"("{}" is not a number from {} to {})", text, lowest, highest);
}

double parse_percentage(std::string_view text, double highest_percent) {
  const std::string number = trimmed(text);
  if (!number.ends_with('%')) throw usage_error(R"("{}" needs its % sign, as in 3%)", number);
  return parse_real(number.substr(0, number.size() - 1), 0, highest_percent) / 100;
}

std::string format_size(std::uint64_t size) {
  if (size >= 1024 && std::has_single_bit(size)) return fmt::format("2^{}", std::countr_zero(size));
  std::string digits = std::to_string(size);
  if (size >= 100'000 && digits.find_last_not_of('0') == 0) return fmt::format("{}e{}", digits[0], digits.size() - 1);
  return digits;
}

std::string format_bytes(std::uint64_t bytes) {
  constexpr std::array kNames{"bytes", "KiB", "MiB", "GiB", "TiB"};
  const int unit = std::min(4, (static_cast<int>(std::bit_width(bytes | 1)) - 1) / 10);
  return fmt::format("{:.4g} {}", std::ldexp(static_cast<double>(bytes), -10 * unit), kNames.at(unit));
}

std::string format_time(double ns) {
  if (ns < 1e6) return fmt::format("{:.2f} µs", ns / 1e3);
  if (ns < 1e9) return fmt::format("{:.3f} ms", ns / 1e6);
  return fmt::format("{:.3f} s", ns / 1e9);
}

}  // namespace scanbench
