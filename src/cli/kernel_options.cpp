#include "cli/kernel_options.h"

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/numbers.h"
#include "kernel/catalog.h"
#include "kernel/lexer.h"

namespace scanbench {
namespace {

// [KERNEL:]NAME
struct Target {
  explicit Target(const std::string& text)
      : kernel(text.find(':') == std::string::npos ? "" : folded(text.substr(0, text.find(':')))),
        name(macro_name(text.substr(text.find(':') + 1))) {}

  [[nodiscard]] bool covers(const Kernel& other) const { return kernel.empty() || kernel == folded(other.name); }
  bool operator==(const Target&) const = default;

  std::string kernel;
  std::string name;
};

Names names_in(const std::vector<Kernel>& kernels) {
  Names names;
  for (const Kernel& kernel : kernels) names.push_back(kernel.name);
  return names;
}

void set_param(const Target& target, const std::string& list, Sweep& sweep) {
  if (!target.kernel.empty()) choose_name(target.kernel, names_in(sweep.kernels), "kernel in this sweep");
  std::vector<std::uint32_t> values;
  std::set<std::uint64_t> seen;
  std::set<std::string> known;
  for (const Kernel& kernel : sweep.kernels) {
    if (target.covers(kernel)) std::ranges::copy(kernel.parameter_names(), std::inserter(known, known.end()));
  }
  choose_name(target.name, Names(known.begin(), known.end()), "parameter");
  for (const auto& item : split(list, ',')) {
    const std::uint64_t value = parse_integer(item, 0, kMaxParameterValue);
    if (seen.insert(value).second) values.push_back(static_cast<std::uint32_t>(value));
  }
  for (const Kernel& kernel : sweep.kernels) {
    if (!target.covers(kernel) || !find_name(target.name, kernel.parameter_names())) continue;
    auto& swept = sweep.params[kernel.name];
    std::erase_if(swept, [&](const Parameter& earlier) { return earlier.name == target.name; });
    swept.push_back({target.name, values});
  }
}

// Whether it can be for a built-in kernel, or for one of these names and folders. The folders need not exist here.
bool could_be_meant(const Target& target, const Names& kernels) {
  for (const Kernel& kernel : built_in_kernels()) {
    if (target.covers(kernel) && find_name(target.name, kernel.parameter_names())) return true;
  }
  return std::ranges::any_of(split(joined(kernels, ","), ','), [&](const std::string& item) {
    return !item.empty() && !find_name(item, reserved_names()) && folded(item).find(target.kernel) != std::string::npos;
  });
}

// Or the user would believe that a shader had seen the flag. A config may serve other kernels than its own.
void require_compiled_kernel(const Sweep& sweep, const Given& given) {
  const auto is_compiled = [](const Kernel& kernel) {
    return kernel.function() != nullptr && kernel.function()->is_compiled();
  };
  if (given.origin.starts_with("--") && std::ranges::none_of(sweep.kernels, is_compiled))
    throw usage_error("it is for CUDA and C++ kernels, and --kernel names none; a shader's macros are set by --param");
}

// A path, or else a name to look for on the PATH.
std::string program_in(const Given& given) {
  const std::filesystem::path program = trimmed(given.values[0]);
  if (program.empty()) throw usage_error("the path is empty");
  if (!program.has_parent_path()) return program.string();
  std::error_code ignored;
  if (!is_regular_file(given.base / program, ignored)) throw usage_error("there is no program {}", program.string());
  return (given.base / program).string();
}

}  // namespace

void set_kernels(Request& request, const Given& given) {
  std::vector<Kernel>& kernels = request.sweep.kernels;
  kernels.clear();
  request.optional_kernels.clear();
  const Names items = split(joined(given.values, ","), ',');
  for (const auto& item : items) {
    for (Kernel& kernel : find_kernels(item, given.base)) {
      const auto twin = find_name(kernel.name, names_in(kernels));
      if (!twin) {
        if (is_peer(kernel.name) && folded(item) == "peers" && !find_name(kernel.name, items))
          request.optional_kernels.push_back(kernel.name);
        kernels.push_back(std::move(kernel));
      } else if (kernels[*twin].location() != kernel.location() &&
                 !equivalent(kernels[*twin].location(), kernel.location())) {
        throw usage_error(R"(two kernels have the name "{}"; rename one)", kernel.name);
      }
    }
  }
}

// --param ROWS=4 --param ROWS=8 repeats an axis, like --param ROWS=4,8.
void set_params(Request& request, const Given& given) {
  std::vector<std::pair<Target, Names>> lists;
  for (const auto& text : given.values) {
    const auto [target, list] = split_pair(text);
    auto twin = std::ranges::find(lists, Target(target), &decltype(lists)::value_type::first);
    if (twin == lists.end()) twin = lists.emplace(twin, Target(target), Names());
    twin->second.push_back(list);
  }
  for (const auto& [target, parts] : lists) set_param(target, joined(parts, ","), request.sweep);
}

void drop_unused_params(const Sweep& sweep, const Names& own_kernels, GivenOptions& config) {
  if (!config.contains("param")) return;
  std::erase_if(config["param"].values, [&](const std::string& text) {
    const Target target(text.substr(0, text.rfind('=')));
    if (!could_be_meant(target, own_kernels)) return false;  // Setting it then names the mistake.
    return std::ranges::none_of(sweep.kernels, [&](const Kernel& kernel) {
      return target.covers(kernel) && (!target.kernel.empty() || find_name(target.name, kernel.parameter_names()));
    });
  });
}

void set_python(Request& request, const Given& given) { request.settings.python = program_in(given); }

void set_browser(Request& request, const Given& given) {
  request.settings.browser = folded(given.values[0]) == "none" ? "none" : program_in(given);
}

void set_defines(Request& request, const Given& given) {
  require_compiled_kernel(request.sweep, given);
  for (const std::string& text : given.values) {
    if (!is_identifier(text.substr(0, text.find('='))))
      throw usage_error(R"("{}" must be written NAME or NAME=VALUE)", text);
  }
  request.settings.defines = given.values;
}

void set_includes(Request& request, const Given& given) {
  require_compiled_kernel(request.sweep, given);
  for (const std::string& text : given.values) {
    std::error_code ignored;
    if (!is_directory(given.base / text, ignored)) throw usage_error(R"(there is no folder "{}")", text);
    request.settings.includes.push_back((given.base / text).string());
  }
}

std::pair<std::string, std::string> split_pair(const std::string& text) {
  const std::size_t equals = text.rfind('=');
  if (equals == std::string::npos) throw usage_error(R"("{}" must be written NAME=VALUE)", text);
  return {trimmed(text.substr(0, equals)), text.substr(equals + 1)};
}

}  // namespace scanbench
