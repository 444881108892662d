#include "shader/hlsl.h"

#include <algorithm>
#include <utility>

#include "kernel/lexer.h"
#include "kernel/sources.h"
#include "problem/failure.h"
#include "shader/hlsl_repairs.h"
#include "shader/needs.h"
#include "shader/spirv_edits.h"

namespace scanbench {
namespace {

// The function after each [numthreads]. glslang would compile a missing entry point as an empty one.
Names entries_in(const std::string& source) {
  const std::vector<Token> tokens = tokens_of(source);
  Names entries;
  bool expected = false;
  for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
    expected = expected || folded(tokens[i].text) == "numthreads";
    if (tokens[i].text == "void" && std::exchange(expected, false)) entries.emplace_back(tokens[i + 1].text);
  }
  return entries;
}

// HLSL numbers its t, u and b registers separately, and Vulkan has one row of numbers.
bool registers_collide(const Spirv& spirv) {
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
  return {failure.status,
          "{}\nglslang knows only part of shader model 5, and the wave intrinsics. If DXC takes this shader, "
          "compile it with `dxc -spirv`, and name the .spv file in the plan.",
          message};
}

Compilation through_glslang(const std::string& source, const std::string& name, SourceOptions options) {
  try {
    const RepairedHlsl repaired = repair_for_glslang(source, name);
    Compilation compiled = compile_text(repaired.text, name, options);
    options.shifts_registers = registers_collide(compiled.spirv);
    if (options.shifts_registers) compiled = compile_text(repaired.text, name, options);
    repair_hlsl_operations(compiled.spirv);
    compiled.spirv = with_coherent(std::move(compiled.spirv), repaired.coherent);
    return compiled;
  } catch (const Failure& failure) {
    throw with_way_out(failure, name);
  }
}

}  // namespace

Names hlsl_entries(const std::filesystem::path& folder, const std::string& file, const SourceOptions& options) {
  return entries_in(preprocess_source(folder, file, options));
}

Compilation compile_hlsl(const std::filesystem::path& folder, const std::string& file, SourceOptions options) {
  const std::string source = preprocess_source(folder, file, options);
  const std::string name = shown_name(folder, file);
  options.entry = about_file(name, [&] { return choose_entry(entries_in(source), options.entry); });
  return through_glslang(source, name, std::move(options));
}

}  // namespace scanbench
