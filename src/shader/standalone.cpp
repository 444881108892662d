#include "shader/standalone.h"

#include <algorithm>
#include <cstring>
#include <set>
#include <spirv/unified1/spirv.hpp>
#include <utility>

#include "base/error.h"
#include "base/quoting.h"
#include "base/text_file.h"
#include "kernel/sources.h"
#include "problem/failure.h"
#include "shader/arguments.h"
#include "shader/glsl.h"
#include "shader/hlsl.h"
#include "shader/spirv_edits.h"

namespace scanbench {
namespace {

namespace fs = std::filesystem;

Language language_of_existing(const fs::path& folder, const std::string& file) {
  return about_file(shown_name(folder, file), [&] {
    const std::string extension = folded(fs::path(file).extension().string());
    const std::string compiled = fs::path(file).replace_extension(".spv").string();
    if (extension == ".wgsl") {
      throw Failure(Status::CompileError, "compile WGSL to SPIR-V first, and name that file instead: {}",
                    shell_command({"naga", file, compiled}));
    }
    if (extension == ".slang") {
      throw Failure(Status::CompileError, "compile Slang to SPIR-V first, and name that file instead: {}",
                    shell_command({"slangc", file, "-target", "spirv", "-fvk-use-entrypoint-name", "-o", compiled}));
    }
    const auto language = language_of(file);
    if (!language) throw Failure(Status::CompileError, "a shader's name must end in .comp, .glsl, .hlsl or .spv");
    std::error_code ignored;
    if (!is_regular_file(folder / file, ignored)) throw Failure(Status::CompileError, "there is no such file");
    return *language;
  });
}

Spirv load_spirv(const fs::path& folder, const std::string& file) {
  return about_file(shown_name(folder, file), [&] {
    const std::string bytes = read_file(folder / file, kMaxSpirvBytes);
    Spirv spirv(divide_up(bytes.size(), 4) + 1);
    std::memcpy(spirv.data(), bytes.data(), bytes.size());
    if (spirv[0] != spv::MagicNumber) throw Failure(Status::CompileError, "it is not binary SPIR-V");
    if (bytes.size() % 4 != 0)
      throw Failure(Status::CompileError, "its size is no multiple of 4; was it saved as text?");
    spirv.pop_back();
    return without_stray_layouts(without_notes(std::move(spirv)));
  });
}

SourceOptions options_for(const SourcePlaces& places, Language language, const Shader& shader, const Params& params) {
  SourceOptions options{language == Language::Hlsl, shader.defines, shader.entry};
  options.include_folders = places.include_folders;
  for (const auto& [name, value] : params) options.defines.emplace(name, std::to_string(value));
  return options;
}

void require_distinct_bindings(const std::vector<Binding>& bindings) {
  const auto clash = std::ranges::adjacent_find(bindings, [](const Binding& a, const Binding& b) {
    return a.used && b.used && a.set == b.set && a.number == b.number;
  });
  if (clash == bindings.end()) return;
  throw Failure(Status::CompileError, "{} and {} are of different kinds, so they need different numbers",
                clash[0].label(), clash[1].label());
}

}  // namespace

Names standalone_entries(const SourcePlaces& places, const Shader& shader) {
  const fs::path& folder = places.folder;
  const std::string& file = shader.name;
  const Language language = language_of_existing(folder, file);
  if (language == Language::Glsl) return {"main"};
  if (language == Language::Hlsl) return hlsl_entries(folder, file, options_for(places, language, shader, {}));
  Spirv spirv = load_spirv(folder, file);
  take_maximal_reconvergence(spirv);
  return about_file(shown_name(folder, file), [&] {
    validate_shader(spirv, true);
    return entry_points(spirv);
  });
}

CompiledShader read_standalone(const SourcePlaces& places, const Shader& shader, const Params& params,
                               std::uint64_t vulkan_minor, bool keeps_lines) {
  const fs::path& folder = places.folder;
  const Language language = language_of_existing(folder, shader.name);
  SourceOptions options = options_for(places, language, shader, params);
  options.vulkan_minor = vulkan_minor;
  options.keeps_lines = keeps_lines;
  CompiledShader compiled =
      unreflected(language == Language::Binary ? Compilation{load_spirv(folder, shader.name), "precompiled SPIR-V"}
                  : language == Language::Hlsl ? compile_hlsl(folder, shader.name, options)
                                               : compile_glsl(folder, shader.name, options));
  const std::set<std::string> reconverging = take_maximal_reconvergence(compiled.spirv);
  about_file(shown_name(folder, shader.name), [&] {
    if (language == Language::Binary) validate_shader(compiled.spirv, true);
    compiled.needs = read_needs(compiled.spirv, shader.entry);
    compiled.specialization = specialize(compiled.needs, shader.constants);
    if (!compiled.specialization.empty())
      compiled.needs = read_needs(compiled.spirv, shader.entry, compiled.specialization);
    if (reconverging.contains(compiled.needs.entry)) compiled.needs.features.insert(kMaximalReconvergence);
    require_distinct_bindings(compiled.needs.bindings);
  });
  return compiled;
}

CompiledShader compile_standalone(const SourcePlaces& places, const Shader& shader, const Params& params,
                                  std::uint32_t subgroup_size, const Limits& limits, bool sanitized) {
  CompiledShader compiled = read_standalone(places, shader, params, limits.vulkan_minor, sanitized);
  about_file(shown_name(places.folder, shader.name), [&] {
    require_support(compiled.needs, limits);
    if (compiled.needs.uses_subgroups()) require_subgroups(compiled.needs, subgroup_size, limits);
    if (shader.robust && !limits.features.contains("pipelineRobustness") &&
        !limits.features.contains("robustBufferAccess")) {
      throw Failure(Status::Unsupported, "robust_access() needs VK_EXT_pipeline_robustness, which the device lacks");
    }
    const bool scalar_layout = limits.features.contains("scalarBlockLayout");
    if (!scalar_layout) validate_shader(compiled.spirv, false);
    // The optimizer would merge blocks with no regard to where invocations must come together again.
    if (language_of(shader.name) != Language::Binary && !sanitized && !compiled.needs.features.contains(kMaximalReconvergence))
      compiled.spirv = optimize_shader(compiled.spirv, scalar_layout);
  });
  return compiled;
}

}  // namespace scanbench
