// Sizes and other numbers, as users write them and as they read them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace scanbench {

constexpr std::uint64_t kMaxSize = std::uint64_t{1} << 40;
constexpr std::size_t kMaxCases = 100'000;

// One size, from 1 to kMaxSize: 1e8, 100M, 64Ki, 2^20+1.
std::uint64_t parse_size(std::string_view text);

// A comma list of sizes and ranges: A..B doubles, A..B:x4 and A..B:+1e6 set the step. B is always included.
std::vector<std::uint64_t> parse_sizes(std::string_view text);

std::uint64_t parse_integer(std::string_view text, std::uint64_t lowest, std::uint64_t highest);
double parse_real(std::string_view text, double lowest, double highest);

// A decimal number, infinity or NaN. Nothing for other text, or for a number beyond a double's range.
std::optional<double> as_real(const std::string& text);

// "3%" gives 0.03.
double parse_percentage(std::string_view text, double highest_percent);

// The shortest usual form that parse_size reads back: 2^28, 1e8, 12345.
std::string format_size(std::uint64_t size);
std::string format_bytes(std::uint64_t bytes);
std::string format_time(double ns);

}  // namespace scanbench
