#include "fuzz/readers.h"

#include <gtest/gtest.h>

#include <random>

#include "base/json.h"
#include "results/result_file.h"

namespace scanbench {
namespace {

std::string fixture(const char* name) {
  return read_file(std::filesystem::path(FIXTURES) / "format-1" / name, kMaxConfigBytes);
}

// Changes a byte, cuts a stretch, or puts a value of another kind in the place of one.
std::string mutated(std::string text, std::mt19937& random) {
  const Names values{"null",     "[]", "{}", "-1", "0", "1e400", "1.5", "\"\"", "true", "[[0]]", "18446744073709551616",
                     "{\"a\":1}"};
  const std::size_t at = random() % text.size();
  const std::size_t colon = text.find(':', at);
  if (random() % 4 == 0) return text.replace(at, 1, 1, static_cast<char>(random()));
  if (random() % 4 == 0 || colon == std::string::npos) return text.erase(at, random() % 20);
  return text.replace(colon + 1, text.find_first_of(",}", colon) - colon - 1, values[random() % values.size()]);
}

TEST(Readers, RefuseOrAcceptDamagedFilesButNeverCrash) {
  std::mt19937 random(1);
  for (const std::string& sample : {fixture("config.json"), fixture("profile.json"), fixture("result.json"),
                                    fixture("my-scan/kernel.json"), std::string("1.5Ki,2^20+1,1e3..1M:x10")}) {
    ASSERT_EQ(feed_readers(sample), 1) << sample;
    int refused = 0;
    for (int i = 0; i < 300; ++i) {
      const std::string text = mutated(sample, random);
      ASSERT_NO_THROW(refused += feed_readers(text) == 0 ? 1 : 0) << text;
    }
    EXPECT_GT(refused, 50);
  }
}

TEST(ResultFile, IsStrictJsonWithOneSampleAndAnyDeviceName) {
  ResultFile results = parse_results(fixture("result.json"));
  results.provenance.device.name = "a \"quoted\" \\ \n \xFF name";
  CaseResult row = results.rows.at(0);
  std::get<Measured>(row.outcome).samples_ns = {781.25};
  ResultText text;
  text.add(row);

  const auto json = nlohmann::json::parse(text.with(results.provenance));
  EXPECT_EQ(json["context"]["scanbench"]["device"]["name"], "a \"quoted\" \\ \n \uFFFD name");
  EXPECT_EQ(json["benchmarks"][0]["real_time"], 781.25);
  EXPECT_EQ(json["benchmarks"][0]["interval_ns"], nlohmann::json({781.25, 781.25}));
}

}  // namespace
}  // namespace scanbench
