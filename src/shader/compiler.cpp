#include "shader/compiler.h"

#include <algorithm>
#include <climits>
#include <deque>
#include <shaderc/shaderc.hpp>
#include <spirv-tools/optimizer.hpp>
#include <string_view>

#include "base/error.h"
#include "kernel/sources.h"
#include "problem/failure.h"
#include "shader/memo.h"

namespace scanbench {
namespace {

constexpr std::size_t kMaxIncludeDepth = 32;
constexpr std::size_t kErrorLinesShown = 6;
constexpr std::uint32_t kRegisterShift = 100;

// `name` is what messages show.
struct Source {
  std::filesystem::path path;
  std::string name;
  std::string text;
  shaderc_include_result result{};
};

Source open_source(const std::filesystem::path& path, const std::filesystem::path& name) {
  return {path, name.lexically_normal().generic_string(), read_source(path)};
}

class Includer : public shaderc::CompileOptions::IncluderInterface {
 public:
  Includer(const Source& root, const Folders& folders) : folders_(folders), chain_{&root} {}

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
    const auto path = find_include(requester.path, requested, folders_);
    if (!path) throw usage_error("there is no such file beside {}, or in the include folders", requester.name);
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

  const Folders& folders_;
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

shaderc::CompileOptions shaderc_options(const Source& root, const SourceOptions& wanted) {
  shaderc::CompileOptions options;
  // For a target after 1.1, glslang makes invalid SPIR-V of HLSL's structured buffers.
  const bool is_1_2 = wanted.vulkan_minor >= 2 && !wanted.is_hlsl;
  options.SetTargetEnvironment(shaderc_target_env_vulkan,
                               is_1_2 ? shaderc_env_version_vulkan_1_2 : shaderc_env_version_vulkan_1_1);
  options.SetSuppressWarnings();
  if (wanted.keeps_lines) options.SetGenerateDebugInfo();
  for (const auto limit : {shaderc_limit_max_compute_work_group_size_x, shaderc_limit_max_compute_work_group_size_y,
                           shaderc_limit_max_compute_work_group_size_z})
    options.SetLimit(limit, INT_MAX);  // The device's limits are checked afterwards.
  for (const auto& [name, value] : wanted.defines) options.AddMacroDefinition(name, value);
  if (!wanted.is_hlsl) {
    // With no #version, glslang prints thousands of lines.
    if (wanted.forces_version || root.text.find("#version") == std::string::npos)
      options.SetForcedVersionProfile(460, shaderc_profile_none);
    return options;
  }
  options.SetSourceLanguage(shaderc_source_language_hlsl);
  options.SetHlslIoMapping(true);
  options.SetAutoBindUniforms(true);
  if (wanted.shifts_registers) {
    options.SetBindingBase(shaderc_uniform_kind_unordered_access_view, kRegisterShift);
    options.SetBindingBase(shaderc_uniform_kind_image, kRegisterShift);
    options.SetBindingBase(shaderc_uniform_kind_buffer, 2 * kRegisterShift);
  }
  return options;
}

// `run` calls the compiler, and gives its result.
template <typename Result, typename Run>
Result run_shaderc(const std::filesystem::path& folder, const std::string& file, const SourceOptions& wanted, Run run) {
  Source root;
  try {
    root = open_source(folder / file, shown_name(folder, file));
  } catch (const Error& error) {
    throw Failure(Status::CompileError, "{}", error.what());
  }
  shaderc::CompileOptions options = shaderc_options(root, wanted);
  options.SetIncluder(std::make_unique<Includer>(root, wanted.include_folders));
  const auto result = run(root, options);
  if (result.GetCompilationStatus() != shaderc_compilation_status_success) fail(result.GetErrorMessage());
  return {result.begin(), result.end()};
}

const shaderc::Compiler& compiler() {
  static const shaderc::Compiler shared;
  return shared;
}

spvtools::MessageConsumer keep_first(std::string& complaint) {
  return [&complaint](auto /*level*/, auto /*source*/, auto /*position*/, const char* message) {
    if (complaint.empty()) complaint = trimmed(message);
  };
}

spvtools::ValidatorOptions layout_rules(bool scalar_layout) {
  spvtools::ValidatorOptions rules;
  rules.SetScalarBlockLayout(scalar_layout);
  return rules;
}

}  // namespace

Spirv compile_source(const std::filesystem::path& folder, const std::string& file, const SourceOptions& options) {
  return run_shaderc<Spirv>(folder, file, options, [&](const Source& root, const auto& settings) {
    return compiler().CompileGlslToSpv(root.text, shaderc_compute_shader, root.name.c_str(), options.entry.c_str(),
                                       settings);
  });
}

std::string preprocess_source(const std::filesystem::path& folder, const std::string& file,
                              const SourceOptions& options) {
  return run_shaderc<std::string>(folder, file, options, [](const Source& root, const auto& settings) {
    return compiler().PreprocessGlsl(root.text, shaderc_compute_shader, root.name.c_str(), settings);
  });
}

Spirv compile_shader(const std::filesystem::path& folder, const std::string& file, const Macros& macros,
                     SourceOptions options) {
  options.forces_version = true;
  for (const auto& [name, value] : macros) options.defines[name] = std::to_string(value);
  return compile_source(folder, file, options);
}

void validate_shader(const Spirv& spirv, bool scalar_layout) {
  std::string complaint;
  spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_3);
  tools.SetMessageConsumer(keep_first(complaint));
  if (!tools.Validate(spirv.data(), spirv.size(), layout_rules(scalar_layout)))
    throw Failure(Status::CompileError, "it fails spirv-val: {}", complaint);
}

Spirv optimize_shader(const Spirv& spirv, bool scalar_layout) {
  return remembered(spirv, fmt::format("unroll -O 1.2 {} {}", scalar_layout, spvSoftwareVersionDetailsString()), [&] {
    spvtools::Optimizer optimizer(SPV_ENV_VULKAN_1_2);
    // Unrolling takes time with the square of a function's loops, so it comes before the functions are inlined.
    optimizer.RegisterPassesFromFlags(
        {"--ssa-rewrite", "--ccp", "--loop-unroll", "--eliminate-dead-branches", "--merge-blocks"});
    optimizer.RegisterPerformancePasses();
    std::string complaint;
    optimizer.SetMessageConsumer(keep_first(complaint));
    Spirv optimized;
    if (!optimizer.Run(spirv.data(), spirv.size(), &optimized, layout_rules(scalar_layout), false))
      throw Failure(Status::CompileError, "invalid SPIR-V: {}", complaint);
    return optimized;
  });
}

}  // namespace scanbench
