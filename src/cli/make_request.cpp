#include "cli/make_request.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "cli/data_options.h"
#include "cli/kernel_options.h"
#include "kernel/catalog.h"

namespace scanbench {
namespace {

Request defaults_for(Command command) {
  Request request;
  if (command == kVerify || command == kExport) request.sweep.task = Task::Verify;
  if (command == kInspect) request.sweep.task = Task::Inspect;
  request.settings.only_compiles = command == kInspect;
  request.sweep.defaults.cache = command == kVerify ? Cache::Warm : Cache::Cold;
  request.sweep.defaults.problem.n = command == kVerify ? kEdgeSizes : kUsualCount;
  if (command == kTune || command == kAb) request.settings.sample_seconds = 0.1;  // They take many short looks.
  if (command == kAb) request.budget_seconds = 300;
  if (command != kCompare) request.sweep.kernels = find_kernels(command == kExport ? "lookback" : "all", {});
  if (command == kExport) request.sweep.defaults.bindings = Bindings::Descriptors;
  if (command == kExport) request.profile = Profile();  // A profile suits one card, and an export runs on many.
  return request;
}

bool names_file(const GivenOptions::value_type& given) {
  return find_name(given.first, {"input", "flags", "keys", "offsets"}).has_value();
}

// What is left of the config once the flags have had their say.
GivenOptions not_overridden(GivenOptions config, const GivenOptions& flags) {
  if (flags.contains("n") || flags.contains("shape")) std::erase_if(config, names_file);
  const bool gives_heads = flags.contains("flags") || flags.contains("keys") || flags.contains("offsets");
  if (flags.contains("input") || flags.contains("shape") || gives_heads) config.erase("n");
  if (flags.contains("input") || gives_heads) config.erase("shape");
  if (flags.contains("shape") || flags.contains("axis") || gives_heads) config.erase("segments");
  if (flags.contains("segments") || gives_heads) config.erase("axis");
  for (const Option& option : options()) {
    if (flags.contains(option.name) && option.kind != Option::Pairs) config.erase(option.name);
  }
  return config;
}

Names kernels_in(const Config& config) {
  return config.options.contains("kernel") ? config.options.at("kernel").values : Names();
}

Listed read_listed(const std::string& title, GivenOptions workload, const Config& config, const GivenOptions& flags,
                   Sweep& sweep) {
  Request request;
  request.sweep.kernels = sweep.kernels;
  for (const Option& option : options()) {
    if (option.name == "param" && flags.contains("kernel"))
      drop_unused_params(request.sweep, kernels_in(config), workload);
    const auto given = workload.find(option.name);
    if (given != workload.end()) in_context(given->second.origin, [&] { option.apply(request, given->second); });
  }
  in_context(fmt::format(R"(the workload "{}")", title), [&] { apply_shapes(request.sweep.values, sweep); });
  std::erase_if(request.sweep.values, [&](const auto& each) { return flags.contains(each.first); });
  Listed listed{title, request.sweep.values, {}, request.sweep.params};
  for (const Kernel& kernel : request.sweep.kernels) {
    if (workload.contains("kernel")) listed.kernels.push_back(kernel.name);
    if (std::ranges::count(sweep.kernels, kernel.name, &Kernel::name) > 0) continue;
    throw usage_error(R"(the workload "{}" names the kernel {}, which the config's own "kernel" lacks)", title,
                      kernel.name);
  }
  return listed;
}

}  // namespace

Request make_request(Command command, const GivenOptions& flags, const Config& config) {
  Request request = defaults_for(command);
  request.suite = config.suite;
  GivenOptions settled = not_overridden(config.options, flags);
  for (const Option& option : options()) {
    if ((option.commands & command) == 0 || !option.apply) continue;  // A config may serve several commands.
    if (option.name == "param" && flags.contains("kernel"))
      drop_unused_params(request.sweep, kernels_in(config), settled);
    for (const GivenOptions* source : {&std::as_const(settled), &flags}) {
      const auto given = source->find(option.name);
      if (given != source->end()) in_context(given->second.origin, [&] { option.apply(request, given->second); });
    }
  }
  take_axes_from_files(request.sweep);
  for (const auto& [title, workload] : config.workloads) {
    request.sweep.listed.push_back(read_listed(title, not_overridden(workload, flags), config, flags, request.sweep));
  }
  if (flags.contains("shape") && (flags.contains("n") || flags.contains("segments"))) {
    throw usage_error("--shape stands for --n and --segments, so leave those out");
  }
  apply_shapes(request.sweep.values, request.sweep);
  take_defaults_from_kernels(request.sweep);
  if (request.extra_load > 0 && !(request.sweep.files.values + request.sweep.files.heads).empty())
    throw usage_error("--extra-load cannot lengthen an --input file, or one of --offsets");
  if (request.resume && (request.out.empty() || request.out == "-")) {
    throw usage_error("--resume needs --out FILE: the file to continue");
  }
  return request;
}

}  // namespace scanbench
