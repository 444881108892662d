#include "base/numbers.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>

#include "base/error.h"

namespace scanbench {
namespace {

using Sizes = std::vector<std::uint64_t>;

std::string refusal(const std::string& text) {
  try {
    parse_sizes(text);
  } catch (const Error& error) {
    return error.what();
  }
  return "accepted";
}

TEST(Sizes, TakeEveryDocumentedForm) {
  for (const char* text : {"100000000", "100_000_000", "1e8", "1E+8", "100M", "0.1G", " 100 m ", "10^8", "1000e5"}) {
    EXPECT_EQ(parse_size(text), 100'000'000) << text;
  }
  EXPECT_EQ(parse_sizes("2.5e6,64Ki,1.5Ki,2^28,2^20+1,2^20-1,2^40"),
            (Sizes{2'500'000, 65536, 1536, 1 << 28, 1'048'577, 1'048'575, kMaxSize}));
}

TEST(Reals, AreDecimalAndWithinADoublesRange) {
  EXPECT_EQ(as_real("-0.5e1"), -5);
  EXPECT_EQ(as_real("5e-324"), 0x1p-1074);
  EXPECT_EQ(as_real("-inf"), -std::numeric_limits<double>::infinity());
  for (const char* text : {"", " 1", "1 ", "+1", "0x1p3", "1,5", "1e999", "1e-999"})
    EXPECT_EQ(as_real(text), std::nullopt) << text;
}

TEST(Sizes, RangesIncludeTheirEnd) {
  EXPECT_EQ(parse_sizes("4..20"), (Sizes{4, 8, 16, 20}));
  EXPECT_EQ(parse_sizes("2^10..2^14:x4"), (Sizes{1024, 4096, 16384}));
  EXPECT_EQ(parse_sizes("1e6..2.5e6:+1e6,7..7"), (Sizes{1'000'000, 2'000'000, 2'500'000, 7}));
}

TEST(Sizes, RefusalsNameTheCause) {
  const std::vector<std::pair<const char*, const char*>> cases{
      {"0", "cannot be 0"},       {"-5", "negative"},         {"1-2", "negative"},    {"2.5", "fraction"},
      {"1e-3", "fraction"},       {"1GB", "not bytes"},       {"64KiB", "not bytes"}, {"16,777,216", "16_777_216"},
      {"1,000", "--n 1 --n 000"}, {"2^40+1", "2^40"},         {"2^64", "2^40"},       {"1e999", "2^40"},
      {"2^99-2^99+1", "2^40"},    {"", "not a size"},         {"ten", "not a size"},  {"1,,2", "not a size"},
      {"8..4", "backwards"},      {"1..8:x1", "step"},        {"1..8:2", "step"},     {"1..2^40:+1", "100000"},
      {"1 000", "not a size"},    {"1.000.000", "not a size"}};
  for (const auto& [text, cause] : cases)
    EXPECT_NE(refusal(text).find(cause), std::string::npos) << text << ": " << refusal(text);
}

TEST(Sizes, ReadBackWhatIsWritten) {
  EXPECT_TRUE(rc::check([] {
    const std::uint64_t digits = *rc::gen::inRange<std::uint64_t>(1, 1024);
    const int shift = *rc::gen::inRange(0, 31);
    RC_ASSERT(parse_size(format_size(digits << shift)) == digits << shift);
    RC_ASSERT(parse_size(fmt::format("2^{}+{}", shift, digits)) == (std::uint64_t{1} << shift) + digits);
    RC_ASSERT(parse_size(fmt::format("{}.{:03}k", shift, digits % 999 + 1)) == shift * 1000ULL + digits % 999 + 1);
    RC_ASSERT(parse_size(fmt::format("{}Gi", digits)) == digits << 30);
  }));
}

TEST(Sizes, AnyTextIsInRangeOrRefused) {
  EXPECT_TRUE(rc::check([] {
    const auto text =
        *rc::gen::resize(9, rc::gen::container<std::string>(rc::gen::elementOf(std::string("01234899e^.+-_kMi,:x"))));
    if (refusal(text) != "accepted") return;
    const Sizes sizes = parse_sizes(text);
    RC_ASSERT(std::ranges::min(sizes) >= 1U && std::ranges::max(sizes) <= kMaxSize);
  }));
}

}  // namespace
}  // namespace scanbench
