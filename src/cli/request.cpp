#include "cli/request.h"

#include <algorithm>
#include <functional>
#include <set>

#include "kernel/catalog.h"
#include "notation/error.h"
#include "notation/numbers.h"

namespace scanbench {
namespace {

using Read = std::function<void(const std::string& text, const std::filesystem::path& base)>;

class Reader {
 public:
  Reader(Command command, const GivenOptions& flags, const Config& config)
      : command_(command), flags_(flags), config_(config.options) {}

  [[nodiscard]] bool has(const char* name) const { return flags_.contains(name) || config_.contains(name); }
  [[nodiscard]] bool has_flag(const char* name) const { return flags_.contains(name); }

  // Each value of the flag; if there is none, each of the config.
  void each(const char* name, const Read& read) const { from(has_flag(name) ? flags_ : config_, name, read); }

  // The config's values, then the flag's.
  void each_of_both(const char* name, const Read& read) const {
    from(config_, name, read);
    from(flags_, name, read);
  }

  template <typename T, typename Parse>
  void set(const char* name, T& target, Parse parse) const {
    each(name, [&](const std::string& text, const auto& /*base*/) { target = static_cast<T>(parse(text)); });
  }

  void set_switch(const char* name, bool& target) const {
    set(name, target, [](const std::string& text) { return choose_name(text, {"false", "true"}, "value") == 1; });
  }

  template <typename T>
  void set_path(const char* name, T& target) const {
    each(name, [&](const std::string& text, const std::filesystem::path& base) {
      if (text.empty()) throw usage_error("the path is empty");
      target = text == "-" ? text : (base / text).string();
    });
  }

  // An axis: the values that `parse` finds in each text, without repeats.
  template <typename T, typename Parse>
  std::vector<T> axis(const char* name, T otherwise, Parse parse) const {
    std::vector<T> values;
    std::set<T> seen;
    std::size_t count = 0;
    each(name, [&](const std::string& text, const auto& /*base*/) {
      for (const T value : parse(text)) {
        if (seen.insert(value).second) values.push_back(value);
        if (++count > kMaxCases) throw usage_error("the values pass the limit of {} cases in a sweep", kMaxCases);
      }
    });
    return values.empty() ? std::vector{otherwise} : values;
  }

 private:
  // A config may serve several commands, so its keys for the others are passed over.
  void from(const GivenOptions& source, const std::string& name, const Read& read) const {
    if (!source.contains(name)) return;
    const Given& given = source.at(name);
    const auto option = std::ranges::find(options(), name, [](const Option& each) { return std::string(each.name); });
    if ((option->commands & command_) == 0) return;
    for (const auto& text : given.values) in_context(given.origin, [&] { read(text, given.base); });
  }

  Command command_;
  const GivenOptions& flags_;
  const GivenOptions& config_;
};

template <typename Enum>
std::vector<Enum> named_axis(const Reader& reader, const char* what, Enum otherwise) {
  return reader.axis(what, otherwise, [&](const std::string& text) {
    Names accepted = names_of(otherwise);
    accepted.emplace_back("all");
    std::vector<Enum> values;
    for (const auto& item : split(folded(text), ',')) {
      const bool is_alias = std::is_same_v<Enum, Type> && (item == "uvec2" || item == "uvec4");
      const std::size_t index = choose_name(is_alias ? "u32x" + item.substr(4) : item, accepted, what);
      for (std::size_t i = 0; i + 1 < accepted.size(); ++i) {
        if (i == index || index + 1 == accepted.size()) values.push_back(static_cast<Enum>(i));
      }
    }
    return values;
  });
}

std::vector<std::uint32_t> parse_values(const std::string& text, std::uint64_t lowest, std::uint64_t highest) {
  std::vector<std::uint32_t> values;
  std::set<std::uint64_t> seen;
  for (const auto& item : split(text, ',')) {
    const std::uint64_t value = parse_integer(item, lowest, highest);
    if (seen.insert(value).second) values.push_back(static_cast<std::uint32_t>(value));
  }
  return values;
}

std::vector<Kernel> read_kernels(const Reader& reader) {
  std::vector<Kernel> kernels;
  reader.each("kernel", [&](const std::string& text, const std::filesystem::path& base) {
    for (const auto& item : split(text, ',')) {
      for (auto& kernel : find_kernels(item, base)) {
        const auto twin =
            std::ranges::find(kernels, folded(kernel.name), [](const Kernel& each) { return folded(each.name); });
        if (twin == kernels.end()) {
          kernels.push_back(std::move(kernel));
        } else if (twin->folder != kernel.folder && !equivalent(twin->folder, kernel.folder)) {
          throw usage_error(R"(two kernels have the name "{}"; rename one folder)", kernel.name);
        }
      }
    }
  });
  return kernels.empty() ? find_kernels("all", {}) : kernels;
}

std::pair<std::string, std::string> split_pair(const std::string& text) {
  const std::size_t equals = text.rfind('=');
  if (equals == std::string::npos) throw usage_error(R"("{}" must be written NAME=VALUE)", text);
  return {trimmed(text.substr(0, equals)), text.substr(equals + 1)};
}

// A parameter that no chosen kernel has is an error, unless a flag narrowed the kernels of the config that names it.
void add_param(const std::string& text, bool may_be_unused, Sweep& sweep) {
  const auto [target, values] = split_pair(text);
  const std::size_t colon = target.find(':');
  const std::string name = macro_name(target.substr(colon + 1));
  Names kernels;
  for (const auto& kernel : sweep.kernels) kernels.push_back(kernel.name);
  if (colon != std::string::npos) {
    if (may_be_unused && !find_name(target.substr(0, colon), kernels)) return;
    kernels = {kernels[choose_name(target.substr(0, colon), kernels, "kernel in this sweep")]};
  }

  std::set<std::string> known;
  for (const auto& kernel : sweep.kernels) {
    if (!find_name(kernel.name, kernels)) continue;
    const Names names = kernel.parameter_names();
    known.insert(names.begin(), names.end());
    if (!find_name(name, names)) continue;
    auto& swept = sweep.params[kernel.name];
    std::erase_if(swept, [&](const Parameter& earlier) { return earlier.name == name; });
    swept.push_back({name, parse_values(values, 0, kMaxParameterValue)});
  }
  if (!may_be_unused || colon != std::string::npos) choose_name(name, Names(known.begin(), known.end()), "parameter");
}

// --param ROWS=4 --param ROWS=8 repeats an axis, like --param ROWS=4,8.
Names merged_params(const Names& texts) {
  Names merged;
  for (const auto& text : texts) {
    const auto [target, values] = split_pair(text);
    const auto twin = std::ranges::find(merged, folded(target),
                                        [](const std::string& each) { return folded(split_pair(each).first); });
    if (twin == merged.end()) {
      merged.push_back(text);
    } else {
      *twin += "," + values;
    }
  }
  return merged;
}

void read_params(const GivenOptions& source, bool may_be_unused, Sweep& sweep) {
  if (!source.contains("param")) return;
  in_context(source.at("param").origin, [&] {
    for (const auto& text : merged_params(source.at("param").values)) add_param(text, may_be_unused, sweep);
  });
}

Sweep read_sweep(const Reader& reader, Command command) {
  const bool verifies = command == kVerify;
  Sweep sweep;
  sweep.task = verifies ? Task::Verify : Task::Measure;
  sweep.kernels = read_kernels(reader);
  sweep.types = named_axis(reader, "type", Type::U32);
  sweep.ops = named_axis(reader, "op", Op::Add);
  sweep.modes = named_axis(reader, "mode", Mode::Inclusive);
  sweep.caches = named_axis(reader, "cache", verifies ? Cache::Warm : Cache::Cold);
  sweep.sizes = reader.axis<std::uint64_t>("n", verifies ? 0 : 1 << 24, parse_sizes);
  sweep.subgroup_sizes = reader.axis<std::uint32_t>("subgroup-size", 0,
                                                    [](const std::string& text) { return parse_values(text, 1, 128); });
  reader.set("seed", sweep.seed, [](const std::string& text) { return parse_integer(text, 0, UINT64_MAX); });

  if (reader.has("input") && reader.has("n") && reader.has_flag("input") == reader.has_flag("n")) {
    throw usage_error("--input sets n from the file's size, so leave --n out");
  }
  if (!reader.has_flag("n")) reader.set_path("input", sweep.input);
  if (!sweep.input.empty()) sweep.sizes.resize(1);
  return sweep;
}

Settings read_settings(const Reader& reader, Command command) {
  Settings settings;
  if (command == kTune) settings.sample_seconds = 0.1;  // Many short looks serve a search better than a few long ones.
  const auto seconds = [](double lowest) {
    return [=](const std::string& text) { return parse_real(text, lowest, 1e6); };
  };
  reader.set("device", settings.device, trimmed);
  reader.set("sample-time", settings.sample_seconds, seconds(0));
  reader.set("timeout", settings.timeout_seconds, seconds(0.001));
  reader.set("evict-mib", settings.evict_bytes,
             [](const std::string& text) { return parse_integer(text, 1, 2048) << 20; });
  reader.set("repeat", settings.repeat, [](const std::string& text) { return parse_integer(text, 1, 1'000'000); });
  reader.set_switch("passes", settings.passes);
  reader.set_switch("validate", settings.validate);
  reader.set_path("save-output", settings.save_output);
  reader.each_of_both("limit", [&](const std::string& text, const auto& /*base*/) {
    for (const auto& item : split(text, ',')) {
      const auto [name, value] = split_pair(item);
      settings.ceilings[limit_names()[choose_name(name, limit_names(), "limit")]] =
          trimmed(value) == "0" ? 0 : parse_size(value);
    }
  });
  return settings;
}

}  // namespace

Request make_request(Command command, const GivenOptions& flags, const Config& config) {
  const Reader reader(command, flags, config);
  Request request{read_sweep(reader, command), read_settings(reader, command), std::nullopt, config.suite};
  read_params(config.options, reader.has_flag("kernel"), request.sweep);
  read_params(flags, false, request.sweep);
  reader.each("profile", [&](const std::string& text, const std::filesystem::path& base) {
    if (folded(text) == "auto") return;
    request.profile = folded(text) == "none" ? Profile() : read_profile(file_or_shipped(text, base, profiles_folder()));
  });
  reader.each("shard", [&](const std::string& text, const auto& /*base*/) {
    const Names parts = split(text, '/');
    if (parts.size() != 2) throw usage_error(R"("{}" must be K/N, as in 1/4)", text);
    request.shards = parse_integer(parts[1], 1, kMaxCases);
    request.shard = parse_integer(parts[0], 1, request.shards);
  });
  reader.set("label", request.label, trimmed);
  reader.set("budget", request.budget_seconds, [](const std::string& text) { return parse_real(text, 0, 1e6); });
  reader.set_path("out", request.out);
  reader.set_switch("strict", request.strict);
  reader.set_switch("force", request.force);
  reader.set_switch("resume", request.resume);
  reader.set_switch("dry-run", request.dry_run);
  if (request.resume && (request.out.empty() || request.out == "-"))
    throw usage_error("--resume needs --out FILE: the file to continue");
  return request;
}

}  // namespace scanbench
