#include "cli/options.h"

#include <algorithm>
#include <regex>
#include <set>

#include "base/error.h"
#include "base/numbers.h"
#include "cli/config.h"
#include "cli/data_options.h"
#include "cli/drawn_config.h"
#include "cli/kernel_options.h"
#include "data/patterns.h"
#include "export/export_run.h"
#include "kernel/catalog.h"

namespace scanbench {
namespace {

using Apply = decltype(Option::apply);

// `field` gives a place in the Request, and `parse` the value for it.
template <typename Field, typename Parse>
Apply store(Field field, Parse parse) {
  return [=](Request& request, const Given& given) {
    field(request) = static_cast<std::remove_reference_t<decltype(field(request))>>(parse(given.values[0]));
  };
}

template <typename Field>
Apply turn_on(Field field) {
  return store(field, [](const std::string& text) { return choose_name(text, {"false", "true"}, "value") == 1; });
}

template <typename Field>
Apply store_path(Field field) {
  return [=](Request& request, const Given& given) {
    const std::string& text = given.values[0];
    if (text.empty()) throw usage_error("the path is empty");
    field(request) = text == "-" ? text : (given.base / text).string();
  };
}

template <typename Field>
Apply store_variables(Field field) {
  return [=](Request& request, const Given& given) {
    for (const auto& text : given.values) {
      const std::string name = trimmed(text.substr(0, text.find('=')));
      if (name.empty() || text.find('=') == std::string::npos)
        throw usage_error(R"("{}" must be written NAME=VALUE)", text);
      field(request)[name] = text.substr(text.find('=') + 1);
    }
  };
}

auto whole(std::uint64_t lowest, std::uint64_t highest) {
  return [=](const std::string& text) { return parse_integer(text, lowest, highest); };
}

auto seconds(double lowest) {
  return [=](const std::string& text) { return parse_real(text, lowest, 1e6); };
}

std::uint64_t mebibytes(const std::string& text) { return parse_integer(text, 1, 2048) << 20; }

double percentage(const std::string& text) { return parse_percentage(text, 1000); }

std::string identifier(const std::string& given) {
  std::string text = trimmed(given);
  if (!std::regex_match(text.substr(0, 65), std::regex("[A-Za-z][A-Za-z0-9_]{0,63}"))) {
    throw usage_error(R"("{}" must be a name in C: a letter, then up to 63 letters, digits and underscores)", text);
  }
  return text;
}

std::size_t format_named(const std::string& text) { return choose_name(text, names_of(Format{}), "format"); }

std::string pattern_named(const std::string& text) {
  const Names names = pattern_names();
  const std::size_t colon = text.find(':');
  const std::string& name = names[choose_name(text.substr(0, colon), names, "pattern")];
  return colon == std::string::npos ? name : fmt::format("{}:{}", name, parse_integer(text.substr(colon + 1), 0, 9999));
}

void set_profile(Request& request, const Given& given) {
  const std::string& text = given.values[0];
  if (folded(text) == "none") {
    request.profile = Profile();
  } else if (folded(text) == "auto") {
    request.profile.reset();
  } else {
    request.profile = read_profile(file_or_shipped(text, given.base, profiles_folder()));
    in_context(text, [&] { require_known_names(*request.profile, request.sweep.kernels); });
  }
}

void set_limits(Request& request, const Given& given) {
  for (const auto& item : split(joined(given.values, ","), ',')) {
    const auto [name, value] = split_pair(item);
    request.settings.ceilings[limit_names()[choose_name(name, limit_names(), "limit")]] =
        trimmed(value) == "0" ? 0 : parse_size(value);
  }
}

void set_shard(Request& request, const Given& given) {
  const Names parts = split(given.values[0], '/');
  if (parts.size() != 2) throw usage_error(R"("{}" must be K/N, as in 1/4)", given.values[0]);
  request.shards = parse_integer(parts[1], 1, kMaxCases);
  request.shard = parse_integer(parts[0], 1, request.shards);
}

void set_language(Request& request, const Given& given) {
  choose_export_language(request, choose_name(given.values[0], {"glsl", "wgsl"}, "language") == 1);
}

void set_filters(Request& request, const Given& given) { request.filters = split(joined(given.values, ","), ','); }

auto offer(const Names& words) {
  return [=] { return words; };
}

auto offer_shipped(const Names& words, std::filesystem::path (*folder)()) {
  return [=] { return split(joined(words, ",") + "," + joined(shipped_names(folder()), ","), ','); };
}

Option option_of(const Axis& axis) {
  const auto apply = [&axis](Request& request, const Given& given) {
    Names& values = request.sweep.values[axis.key];
    std::set<std::string> seen;
    const Names texts = axis.key == "op" ? with_folders_found(given) : given.values;
    for (const auto& text : texts) {
      for (const auto& value : axis.read(text)) {
        if (seen.insert(value).second) values.push_back(value);
      }
      if (values.size() > kMaxCases) throw usage_error("the values pass the limit of {} cases in a sweep", kMaxCases);
    }
  };
  Option option{axis.flag(), Option::List, axis.value_name, kVariants, axis.help, apply, offer(axis.choices)};
  option.shapes_workload = axis.kind == Axis::Workload;
  return option;
}

#define FIELD(member) ([](Request & request) -> auto& { return request.member; })

std::vector<Option> plain_options() {
  using enum Option::Kind;
  using namespace std::placeholders;
  return {
      {"language", Single, "LANGUAGE", kExport, "glsl for Vulkan (default), or wgsl for WebGPU", set_language,
       offer({"glsl", "wgsl"})},
      {"param", Pairs, "[KERNEL:]NAME=V,...", kVariants, "Values for a kernel parameter; see scanbench kernels",
       set_params, nullptr, true},
      {"profile", Single, "FILE", kVariants & ~kTune,
       "Tuned parameters: auto (default; export: none), none, a shipped name, or a file from scanbench tune",
       set_profile, offer_shipped({"auto", "none"}, profiles_folder)},
      {"python", Single, "PROGRAM", kVariants,
       "The Python that runs .py and .wgsl kernels and the peers (default python3)", set_python},
      {"browser", Single, "PATH", kVariants,
       "The Chrome or Chromium whose compiler must also accept WGSL, or none (default: one on the PATH)", set_browser,
       offer({"none"})},
      {"define", List, "NAME=VALUE", kSweeps, "A macro for .cu and .cpp kernels", set_defines},
      {"include", List, "DIR", kSweeps, "A folder of headers for .cu and .cpp kernels, and for cub", set_includes},
      {"device", Single, "DEVICE", kVariants, "An index, part of a name, gpu or cpu (default: the best GPU)",
       store(FIELD(settings.device), trimmed), offer({"gpu", "cpu"})},
      {"limit", Pairs, "NAME=V", kVariants, "Lowers a limit or removes a feature of the device; see scanbench devices",
       set_limits, limit_names},
      {"seed", Single, "INTEGER", kVariants, "Seed of the generated data, and of --draw (default 1)",
       store(FIELD(sweep.seed), whole(0, UINT64_MAX))},
      {"shape", List, "SHAPE", kVariants, "A row-major tensor, as in 8x8192x2048; it sets --n and --segments",
       set_shapes, nullptr, true},
      {"axis", List, "AXIS", kVariants,
       "The axis of --shape or --input to scan: from 0, or from the end if negative (default -1)", set_tensor_axes,
       nullptr, true},
      {"input", Single, "FILE", kSweeps, "Scans this array: .npy, or raw and little-endian (.bin or .raw); sets n",
       store_path(FIELD(sweep.files.values))},
      {"flags", Single, "FILE", kSweeps, "For --input: a byte for each element, which is not 0 where a segment begins",
       std::bind(set_heads_file, _1, _2, Segmenting::Flags)},
      {"keys", Single, "FILE", kSweeps, "For --input: a u32 for each element; a segment is a run of equal keys",
       std::bind(set_heads_file, _1, _2, Segmenting::Keys)},
      {"offsets", Single, "FILE", kSweeps, "Ragged rows, as in CSR: where each begins, and then n; rows may be empty",
       std::bind(set_heads_file, _1, _2, Segmenting::Offsets)},
      {"save-output", Single, "FILE", kRun | kVerify, "Writes one case's output, as .npy, .bin or .raw",
       store_path(FIELD(settings.save_output))},
      {"sample-time", Single, "SECONDS", kRun | kTune | kAb,
       "The most sampling for one case; always three samples or more (default 2; tune and ab: 0.1)",
       store(FIELD(settings.sample_seconds), seconds(0))},
      {"timeout", Single, "SECONDS", kSweeps | kExport, "The longest that one scan may take (default 120)",
       store(FIELD(settings.timeout_seconds), seconds(0.001))},
      {"watchdog", Single, "SECONDS", kSweeps | kExport,
       "After how long the system resets a busy GPU, or 0 if it never does (default: what is usual there)",
       store(FIELD(settings.watchdog_seconds), seconds(0))},
      {"evict-mib", Single, "MIB", kSweeps,
       "What a cold case overwrites: several times the last-level cache (default 256)",
       store(FIELD(settings.evict_bytes), mebibytes)},
      {"passes", Switch, "", kRun | kAb, "Also times each pass", turn_on(FIELD(settings.passes))},
      {"repeat", Single, "N", kVerify, "Checks each case N more times on changing data, to find races (default 1)",
       store(FIELD(settings.repeat), whole(1, 1'000'000))},
      {"effort", Single, "N", kVerify,
       "How hard to search: 0 is a quick look, and each step above 1 draws more (default 1)",
       store(FIELD(sweep.search.effort), whole(0, 100))},
      {"pattern", Single, "NAME", kVerify,
       "Tries only this test pattern beside ordinary data, or NAME:K for one variation of it",
       store(FIELD(sweep.search.pattern), pattern_named), pattern_names},
      {"vary-n", Switch, "", kVerify, "Also runs 200 scans of changing length on one kept state, up to --n if given",
       turn_on(FIELD(settings.vary_n))},
      {"budget", Single, "SECONDS", kTune | kAb, "The time to spend (default 120; ab: 300)",
       store(FIELD(budget_seconds), seconds(0))},
      {"validate", Switch, "", kVariants, "Runs under the Vulkan validation layers; a finding fails the case",
       turn_on(FIELD(settings.validate))},
      {"strict", Switch, "", kSweeps & ~kAb, "An unsupported case fails", turn_on(FIELD(strict))},
      {"out", Single, "FILE", kSweeps & ~kAb,
       "The file to write, or - for stdout (default: a new file in results/; verify: none)", store_path(FIELD(out))},
      {"force", Switch, "", kSweeps & ~kAb, "Lets --out replace an unfinished result file, or any other file",
       turn_on(FIELD(force))},
      {"resume", Switch, "", kRun | kVerify | kAb, "Runs only the cases that the --out file lacks",
       turn_on(FIELD(resume))},
      {"shard", Single, "K/N", kRun | kVerify | kAb, "Runs part K of N, counting from 1", set_shard},
      {"label", Single, "TEXT", kRun | kVerify | kAb, "A name for this run in reports", store(FIELD(label), trimmed)},
      {"dry-run", Switch, "", kSweeps, "Lists the cases and the memory that they need, and runs nothing",
       turn_on(FIELD(dry_run))},
      {"config", Single, "FILE", kSweeps | kInspect,
       "A JSON file of these options, or a shipped suite; flags override it", nullptr,
       [] { return shipped_names(configs_folder()); }},
      {"draw", Single, "[KIND:]COUNT", kSweeps | kInspect,
       "Workloads drawn at random from --seed. KIND is mixed (default), tensors, rows or sums", nullptr, draw_choices},
      {"draw-size", Single, "BYTES", kSweeps | kInspect, "The largest input of a drawn workload (default 500M)"},
      {"print-config", Switch, "", kRun, "Prints the config of --draw, and runs nothing"},

      {"save-spirv", Single, "FOLDER", kInspect,
       "Writes each shader's SPIR-V, as the driver gets it and with its source lines",
       store_path(FIELD(settings.save_spirv))},
      {"json", Switch, "", kInspect, "Prints JSON", turn_on(FIELD(as_json))},

      {"out", Single, "DIR", kExport, "The folder to write", store_path(FIELD(out))},
      {"name", Single, "PREFIX", kExport, "What the names in the export begin with (default scan)",
       store(FIELD(prefix), identifier)},
      {"force", Switch, "", kExport, "Lets --out be a folder that has files, and replaces an export there",
       turn_on(FIELD(force))},

      {"threshold", Single, "PERCENT", kCompare | kAb, "The smallest change that counts (default 3%)",
       store(FIELD(threshold), percentage)},
      {"format", Single, "FORMAT", kCompare | kAb, "text (default), markdown, junit or json",
       store(FIELD(format), format_named), offer(names_of(Format{}))},
      {"ignore-params", Switch, "", kCompare, "Matches cases across parameters", turn_on(FIELD(ignore_params))},
      {"force", Switch, "", kCompare, "Compares different devices, or an unfinished file", turn_on(FIELD(force))},
      {"strict", Switch, "", kCompare | kAb, "Exits 4 if a case is inconclusive", turn_on(FIELD(strict))},
      {"filter", List, "REGEX", kCompare, "Judges only the cases whose names hold one of these", set_filters},

      {"a", Pairs, "NAME=VALUE", kAb, "An environment variable for the base side", store_variables(FIELD(variables_a))},
      {"b", Pairs, "NAME=VALUE", kAb, "Likewise for the new side", store_variables(FIELD(variables_b))},
      {"extra-load", Single, "PERCENT", kAb, "Makes side b scan this much more than its rows say, to test a gate",
       store(FIELD(extra_load), [](const std::string& text) { return parse_percentage(text, 1e6); })},
      {"out", Single, "DIR", kAb, "Where to write a.json and b.json (default: nowhere)", store_path(FIELD(out))},
      {"force", Switch, "", kAb, "Compares different devices, and lets --out replace any files", turn_on(FIELD(force))},
      {"bisect", Switch, "", kAb, "Exit codes for git bisect run: 0 good, 1 bad, 125 cannot tell",
       turn_on(FIELD(bisect))},
  };
}  // NOLINT(clang-analyzer-cplusplus.NewDeleteLeaks): it loses track of what a std::function owns.

}  // namespace

const std::vector<Option>& options() {
  static const std::vector<Option> table = [] {
    std::vector<Option> all{
        {"kernel", Option::List, "NAME", kVariants,
         "A built-in kernel, a folder, a .py, .cu or .cpp file, peers, or all (default; export: lookback)", set_kernels,
         reserved_names, true}};
    for (const Axis& axis : axes()) {
      if (axis.read) all.push_back(option_of(axis));
    }
    std::ranges::move(plain_options(), std::back_inserter(all));
    return all;
  }();
  return table;
}

}  // namespace scanbench
