#include "fuzz/readers.h"

#include <fstream>
#include <random>

#include "base/json.h"
#include "base/numbers.h"
#include "cli/config.h"
#include "cli/make_request.h"
#include "results/compare.h"
#include "results/result_file.h"
#include "results/table.h"

namespace scanbench {
namespace {

struct KernelFolder {
  KernelFolder() {
    create_directories(path);
    for (const char* file : {"scan.comp", "propagate.comp"}) std::ofstream(path / file) << '\n';
  }
  KernelFolder(const KernelFolder&) = delete;
  KernelFolder& operator=(const KernelFolder&) = delete;
  ~KernelFolder() {
    std::error_code ignored;
    remove_all(path, ignored);
  }

  std::filesystem::path path =
      std::filesystem::temp_directory_path() / fmt::format("scanbench-fuzz-{}", std::random_device()());
};

void read_config(const std::string& text) {
  Config config = parse_config(text, "config.json");
  for (const char* path : {"input", "profile"})
    config.options.erase(path);  // They would open files of the fuzzer's choice.
  expand(make_request(kRun, {}, config).sweep);
}

void read_manifest(const std::string& text) {
  static const KernelFolder folder;
  std::ofstream(folder.path / kManifestName, std::ios::binary) << text;
  combinations(load_kernel(folder.path).parameters, 10);
}

void read_result(const std::string& text) {
  const ResultFile results = interpret_json("result", [&] { return parse_results(text); });
  Comparison comparison;
  comparison.changes = compare_rows(results.rows, results.rows, 0.03, true);
  for (const auto format : {Format::Text, Format::Markdown, Format::Junit, Format::JsonText})
    format_comparison(comparison, format);
  ResultText file;
  for (const auto& row : results.rows) file.add(row);
  static_cast<void>(file.with(results.provenance));
  static_cast<void>(Table(true).lines(results.rows));
}

void read_sizes(const std::string& text) { parse_sizes(text); }

void read_tunings(const std::string& text) {
  interpret_json("profile", [&] { return parse_profile(text); });
}

}  // namespace

int feed_readers(const std::string& text) {
  int accepted = 0;
  for (const auto read : {read_sizes, read_config, read_tunings, read_manifest, read_result}) {
    try {
      read(text);
      ++accepted;
    } catch (const Error&) {
      continue;
    }
  }
  return accepted;
}

}  // namespace scanbench

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  scanbench::feed_readers({bytes, size});
  return 0;
}
