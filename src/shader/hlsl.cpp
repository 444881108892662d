#include "shader/hlsl.h"

#include <algorithm>
#include <utility>

#include "base/quoting.h"
#include "kernel/lexer.h"
#include "kernel/sources.h"
#include "problem/failure.h"
#include "shader/engines.h"
#include "shader/hlsl_repairs.h"
#include "shader/installed_compilers.h"
#include "shader/needs.h"
#include "shader/spirv_edits.h"

namespace scanbench {
namespace {

constexpr const char* kToGetDxc = "install the Vulkan SDK, and put its dxc on the PATH";
constexpr const char* kToGetSlang = "run `python3 -m pip install slangpy`, or put the Vulkan SDK's slangc on the PATH";

// The function after each [numthreads]. glslang would compile a missing entry point as an empty one.
Names entries_in(const std::string& source) {
  const std::vector<Token> tokens = tokens_of(source);
  Names entries;
  bool expected = false;
  for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
    expected = expected || folded(tokens[i].text) == "numthreads";
    if (tokens[i].text != "void" || !std::exchange(expected, false)) continue;
    if (std::ranges::count(entries, tokens[i + 1].text) == 0) entries.emplace_back(tokens[i + 1].text);
  }
  return entries;
}

std::string text_with_includes(const std::filesystem::path& folder, const std::string& file,
                               const SourceOptions& options) {
  return about_file(shown_name(folder, file), [&] {
    std::string text;
    for (const auto& source : with_includes(folder / file, options.include_folders)) text += read_source(source);
    return text;
  });
}

std::string preprocessed(const std::filesystem::path& folder, const std::string& file, SourceOptions options) {
  options.adapt = [](std::string source, bool /*is_included*/) { return without_engine_lines(std::move(source)); };
  return preprocess_source(folder, file, options);
}

// HLSL numbers its t, u and b registers separately, and Vulkan has one row of numbers.
bool registers_collide(Spirv spirv) {
  take_maximal_reconvergence(spirv);
  const std::vector<Binding> bindings = read_needs(spirv).bindings;
  const auto same = [](const Binding& a, const Binding& b) { return a.set == b.set && a.number == b.number; };
  return std::ranges::any_of(bindings, &Binding::aliased) ||
         std::ranges::adjacent_find(bindings, same) != bindings.end();
}

// What glslang refuses may well be right.
Failure with_way_out(const Failure& failure, const std::string& name) {
  std::string message = failure.what();
  if (message.find(kStoreOfNoWord) != std::string::npos) {
    message =
        name + ": glslang would compile Store of a float or a vector wrongly; write asuint(x), or Store2 to Store4";
  } else if (message.starts_with("shaderc: internal error")) {
    message = fmt::format("{}: glslang made invalid SPIR-V of it, which is no fault of the shader's: {}", name,
                          split(message, '\n')[0]);
  }
  return {
      failure.status,
      "{}\nglslang knows only part of shader model 5, and the wave intrinsics. DXC and Slang know more, and are used "
      "where they are installed. For DXC, {}. For Slang, {}.",
      message, kToGetDxc, kToGetSlang};
}

template <typename Compile>
Compilation with_registers_apart(SourceOptions options, Compile compile) {
  Compilation compiled = compile(options);
  options.shifts_registers = registers_collide(compiled.spirv);
  return options.shifts_registers ? compile(options) : compiled;
}

Compilation through_glslang(const std::filesystem::path& folder, const std::string& file,
                            const SourceOptions& options) {
  const std::string name = shown_name(folder, file);
  const std::string source = preprocessed(folder, file, options);
  about_file(name, [&] { return choose_entry(entries_in(source), options.entry); });
  try {
    const RepairedHlsl repaired = repair_for_glslang(source, name);
    Compilation compiled =
        with_registers_apart(options, [&](const auto& chosen) { return compile_text(repaired.text, name, chosen); });
    repair_hlsl_operations(compiled.spirv);
    compiled.spirv = with_coherent(std::move(compiled.spirv), repaired.coherent);
    return compiled;
  } catch (const Failure& failure) {
    throw with_way_out(failure, name);
  }
}

Compilation through_installed(bool is_dxc, const std::filesystem::path& folder, const std::string& file,
                              const SourceOptions& options) {
  const auto& compiler = is_dxc ? installed_dxc() : installed_slang();
  if (compiler)
    return with_registers_apart(options,
                                [&](const auto& chosen) { return compile_with(*compiler, folder, file, chosen); });
  if (is_dxc)
    throw Failure(Status::CompileError, "{}: the plan asks for DXC, which was not found. To get it, {}",
                  shown_name(folder, file), kToGetDxc);
  throw Failure(Status::CompileError,
                "{}: it needs Slang's compiler, which was not found. To get it, {}. Or compile it elsewhere, and name "
                "the .spv file: {}",
                shown_name(folder, file), kToGetSlang,
                shell_command({"slangc", file, "-target", "spirv", "-fvk-use-entrypoint-name", "-o",
                               std::filesystem::path(file).replace_extension(".spv").string()}));
}

// DXC defines the language, so its refusal is final, unless it is the Windows SDK's build, which has no SPIR-V. Slang
// refuses some valid HLSL, so glslang gets a turn after it.
Compilation through_the_best(const std::filesystem::path& folder, const std::string& file,
                             const SourceOptions& options) {
  try {
    if (installed_dxc()) return through_installed(true, folder, file, options);
  } catch (const Failure& failure) {
    if (std::string_view(failure.what()).find("SPIR-V CodeGen not available") == std::string::npos) throw;
  }
  if (!installed_slang()) return through_glslang(folder, file, options);
  try {
    return through_installed(false, folder, file, options);
  } catch (const Failure& refusal) {
    try {
      Compilation compiled = through_glslang(folder, file, options);
      compiled.warnings.push_back(fmt::format("glslang was used, because {}", on_one_line(refusal.what())));
      return compiled;
    } catch (const Failure&) {
      throw Failure(refusal.status, "{}\nglslang refuses it too. If it is valid HLSL, it needs DXC: {}.",
                    refusal.what(), kToGetDxc);
    }
  }
}

}  // namespace

Names hlsl_entries(const std::filesystem::path& folder, const std::string& file, const SourceOptions& options) {
  const std::string text = text_with_includes(folder, file, options);
  Names kernels = names_of_variants(engine_variants(text));
  if (!kernels.empty()) return kernels;
  try {
    SourceOptions as_hlsl = options;
    as_hlsl.is_hlsl = true;
    return entries_in(preprocessed(folder, file, as_hlsl));
  } catch (const Failure&) {
    return entries_in(text);  // Other compilers' preprocessors can do more than glslang's.
  }
}

Compilation compile_hlsl(const std::filesystem::path& folder, const std::string& file, SourceOptions options,
                         const std::string& compiler) {
  if (options.entry.empty()) {
    const Names entries = hlsl_entries(folder, file, options);
    options.entry =
        entries.empty() ? "main" : about_file(shown_name(folder, file), [&] { return choose_entry(entries, ""); });
  }
  add_engine_defines(text_with_includes(folder, file, options), options.entry, options.defines);
  if (!options.is_hlsl || compiler == "slang" || compiler == "dxc")
    return through_installed(options.is_hlsl && compiler == "dxc", folder, file, options);
  return compiler == "glslang" ? through_glslang(folder, file, options) : through_the_best(folder, file, options);
}

}  // namespace scanbench
