#include "shader/compiler.h"

#include <algorithm>
#include <climits>
#include <deque>
#include <shaderc/shaderc.hpp>
#include <spirv-tools/optimizer.hpp>

#include "kernel/manifest.h"
#include "kernel/sources.h"
#include "notation/error.h"
#include "scan/failure.h"

namespace scanbench {
namespace {

constexpr std::size_t kMaxIncludeDepth = 32;
constexpr std::size_t kErrorLinesShown = 6;

// `name` is what messages show: "my-scan/scan.comp". It has nothing of the folders above, which may be private.
struct Source {
  std::filesystem::path path;
  std::string name;
  std::string text;
  shaderc_include_result result{};
};

Source open_source(const std::filesystem::path& path, const std::filesystem::path& name) {
  return {path, name.lexically_normal().string(), read_source(path)};
}

class Includer : public shaderc::CompileOptions::IncluderInterface {
 public:
  explicit Includer(const Source& root) : chain_{&root} {}

  shaderc_include_result* GetInclude(const char* requested, shaderc_include_type /*type*/, const char* /*requester*/,
                                     std::size_t depth) override {
    chain_.resize(std::min(depth, chain_.size()));
    Source& source = sources_.emplace_back();
    try {
      source = find(requested);
      refuse_cycle(source);
      chain_.push_back(&source);
    } catch (const std::exception& error) {
      source = {{}, "", error.what()};  // shaderc takes an empty name as an error.
    }
    source.result = {source.name.data(), source.name.size(), source.text.data(), source.text.size(), nullptr};
    return &source.result;
  }

  void ReleaseInclude(shaderc_include_result* /*result*/) override {}

 private:
  [[nodiscard]] Source find(const std::string& requested) const {
    const Source& requester = *chain_.back();
    const auto path = find_include(requester.path, requested);
    if (!path) throw usage_error("there is no such file beside {}, or among scanbench's includes", requester.name);
    const bool beside = *path == requester.path.parent_path() / requested;
    return open_source(*path, (beside ? std::filesystem::path(requester.name).parent_path() : "include") / requested);
  }

  // Guarded files may include each other, so only a chain that keeps growing is a cycle.
  void refuse_cycle(const Source& source) const {
    if (chain_.size() < kMaxIncludeDepth) return;
    Names cycle{source.name};
    for (auto link = chain_.rbegin(); link != chain_.rend() && (cycle.size() == 1 || cycle[0] != source.name); ++link) {
      cycle.insert(cycle.begin(), (*link)->name);
    }
    throw usage_error("include cycle: {}", joined(cycle, " -> "));
  }

  std::vector<const Source*> chain_;  // The files that are open, outermost first.
  std::deque<Source> sources_;
};

[[noreturn]] void fail(const std::string& log) {
  constexpr std::string_view kRefusal = " error: '#error' : ";
  Names lines = split(trimmed(log), '\n');
  if (const auto at = lines[0].find(kRefusal); at != std::string::npos) {
    throw Failure(Status::Unsupported, "{}", lines[0].replace(at, kRefusal.size(), " "));
  }
  std::erase_if(lines,
                [](const std::string& line) { return line.find("compilation terminated") != std::string::npos; });
  lines.resize(std::min(lines.size(), kErrorLinesShown));
  throw Failure(Status::CompileError, "{}", joined(lines, "\n"));
}

}  // namespace

Spirv compile_shader(const std::filesystem::path& folder, const std::string& file, const Macros& macros) {
  Source root;
  try {
    root = open_source(folder / file, std::filesystem::path(kernel_name(folder)) / file);
  } catch (const Error& error) {
    throw Failure(Status::CompileError, "{}", error.what());
  }

  shaderc::CompileOptions options;
  options.SetTargetEnvironment(shaderc_target_env_vulkan, shaderc_env_version_vulkan_1_2);
  options.SetForcedVersionProfile(460, shaderc_profile_none);  // With no #version, glslang prints thousands of lines.
  options.SetSuppressWarnings();
  options.SetLimit(shaderc_limit_max_compute_work_group_size_x, INT_MAX);  // The device's limit is checked afterwards.
  options.SetIncluder(std::make_unique<Includer>(root));
  for (const auto& [name, value] : macros) options.AddMacroDefinition(name, std::to_string(value));

  static const shaderc::Compiler compiler;
  const auto result = compiler.CompileGlslToSpv(root.text, shaderc_compute_shader, root.name.c_str(), options);
  if (result.GetCompilationStatus() != shaderc_compilation_status_success) fail(result.GetErrorMessage());
  return {result.begin(), result.end()};
}

Spirv optimize_shader(const Spirv& spirv) {
  std::string complaint;
  spvtools::Optimizer optimizer(SPV_ENV_VULKAN_1_2);
  optimizer.SetMessageConsumer(
      [&](auto /*level*/, auto /*source*/, auto /*position*/, const char* message) { complaint = message; });
  optimizer.RegisterPerformancePasses();
  Spirv optimized;
  if (!optimizer.Run(spirv.data(), spirv.size(), &optimized))
    throw Failure(Status::CompileError, "invalid SPIR-V: {}", complaint);
  return optimized;
}

}  // namespace scanbench
