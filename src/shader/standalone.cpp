#include "shader/standalone.h"

#include <algorithm>
#include <cctype>
#include <cstring>
#include <spirv/unified1/spirv.hpp>
#include <utility>

#include "base/error.h"
#include "base/quoting.h"
#include "base/text_file.h"
#include "kernel/sources.h"
#include "problem/failure.h"
#include "shader/arguments.h"
#include "shader/spirv_edits.h"

namespace scanbench {
namespace {

namespace fs = std::filesystem;

template <typename Action>
auto about(const fs::path& folder, const std::string& file, Action action) {
  try {
    return action();
  } catch (const Failure& failure) {
    throw Failure(failure.status, "{}: {}", shown_name(folder, file), failure.what());
  } catch (const Error& error) {
    throw Failure(Status::CompileError, "{}", error.what());
  }
}

Language language_of_existing(const fs::path& folder, const std::string& file) {
  return about(folder, file, [&] {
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
  return about(folder, file, [&] {
    const std::string bytes = read_file(folder / file, kMaxSpirvBytes);
    Spirv spirv(divide_up(bytes.size(), 4) + 1);
    std::memcpy(spirv.data(), bytes.data(), bytes.size());
    if (spirv[0] != spv::MagicNumber) throw Failure(Status::CompileError, "it is not binary SPIR-V");
    if (bytes.size() % 4 != 0)
      throw Failure(Status::CompileError, "its size is no multiple of 4; was it saved as text?");
    spirv.pop_back();
    spirv = without_stray_layouts(without_notes(std::move(spirv)));
    validate_shader(spirv, true);
    return spirv;
  });
}

SourceOptions options_for(const SourcePlaces& places, Language language, const Shader& shader, const Params& params) {
  SourceOptions options{language == Language::Hlsl, shader.defines};
  options.include_folders = places.include_folders;
  for (const auto& [name, value] : params) options.defines.emplace(name, std::to_string(value));
  return options;
}

// The function after each [numthreads]. glslang would compile a missing entry point as an empty one.
Names hlsl_entries(const std::string& text) {
  const auto in_word = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
  Names words;
  for (auto at = text.begin(); (at = std::find_if(at, text.end(), in_word)) != text.end();) {
    const auto end = std::find_if_not(at, text.end(), in_word);
    words.emplace_back(std::exchange(at, end), end);
  }
  Names entries;
  bool expected = false;
  for (std::size_t i = 0; i + 1 < words.size(); ++i) {
    expected = expected || folded(words[i]) == "numthreads";
    if (words[i] == "void" && std::exchange(expected, false)) entries.push_back(words[i + 1]);
  }
  return entries;
}

bool shares_a_number(const std::vector<Binding>& bindings) {
  const auto same = [](const Binding& a, const Binding& b) { return a.set == b.set && a.number == b.number; };
  return std::ranges::any_of(bindings, &Binding::aliased) ||
         std::ranges::adjacent_find(bindings, same) != bindings.end();
}

Spirv compile_hlsl(const fs::path& folder, const Shader& shader, SourceOptions options) {
  const Names entries = hlsl_entries(preprocess_source(folder, shader.name, options));
  options.entry = about(folder, shader.name, [&] { return choose_entry(entries, shader.entry); });
  Spirv spirv = compile_source(folder, shader.name, options);
  options.shifts_registers = about(folder, shader.name, [&] { return shares_a_number(read_needs(spirv).bindings); });
  if (options.shifts_registers) spirv = compile_source(folder, shader.name, options);
  make_wave_prefixes_exclusive(spirv);
  return spirv;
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
  if (language == Language::Hlsl)
    return hlsl_entries(preprocess_source(folder, file, options_for(places, language, shader, {})));
  const Spirv spirv = load_spirv(folder, file);
  return about(folder, file, [&] { return entry_points(spirv); });
}

CompiledShader read_standalone(const SourcePlaces& places, const Shader& shader, const Params& params,
                               std::uint64_t vulkan_minor, bool keeps_lines) {
  const fs::path& folder = places.folder;
  const Language language = language_of_existing(folder, shader.name);
  SourceOptions options = options_for(places, language, shader, params);
  options.vulkan_minor = vulkan_minor;
  options.keeps_lines = keeps_lines;
  CompiledShader compiled{language == Language::Binary ? load_spirv(folder, shader.name)
                          : language == Language::Hlsl ? compile_hlsl(folder, shader, options)
                                                       : compile_source(folder, shader.name, options)};
  about(folder, shader.name, [&] {
    compiled.needs = read_needs(compiled.spirv, shader.entry);
    compiled.specialization = specialize(compiled.needs, shader.constants);
    if (!compiled.specialization.empty())
      compiled.needs = read_needs(compiled.spirv, shader.entry, compiled.specialization);
    require_distinct_bindings(compiled.needs.bindings);
  });
  return compiled;
}

CompiledShader compile_standalone(const SourcePlaces& places, const Shader& shader, const Params& params,
                                  std::uint32_t subgroup_size, const Limits& limits, bool sanitized) {
  CompiledShader compiled = read_standalone(places, shader, params, limits.vulkan_minor, sanitized);
  about(places.folder, shader.name, [&] {
    require_support(compiled.needs, limits);
    if (compiled.needs.uses_subgroups()) require_subgroups(compiled.needs, subgroup_size, limits);
    if (shader.robust && !limits.features.contains("pipelineRobustness") &&
        !limits.features.contains("robustBufferAccess")) {
      throw Failure(Status::Unsupported, "robust_access() needs VK_EXT_pipeline_robustness, which the device lacks");
    }
    const bool scalar_layout = limits.features.contains("scalarBlockLayout");
    if (!scalar_layout) validate_shader(compiled.spirv, false);
    if (language_of(shader.name) != Language::Binary && !sanitized)
      compiled.spirv = optimize_shader(compiled.spirv, scalar_layout);
  });
  return compiled;
}

}  // namespace scanbench
