#include "shader/glsl.h"

#include <algorithm>
#include <utility>

#include "kernel/sources.h"
#include "shader/engines.h"
#include "shader/needs.h"
#include "shader/opengl.h"
#include "shader/rewriter.h"
#include "shader/spirv_edits.h"

namespace scanbench {
namespace {

// Engines paste includes in, so one of those may hold the #version. Vulkan has no compatibility profile, and versions
// before 430 have compute shaders only as extensions.
std::string version_for_vulkan(const std::vector<Token>& words, bool is_included) {
  const bool is_es = words.size() > 2 && words[2].text == "es";
  return is_included
             ? ""
             : fmt::format("#version {}{}", is_es ? words[1].text : std::max<std::string_view>(words[1].text, "430"),
                           is_es ? " es" : "");
}

std::string as_glslang_takes_it(std::string source, bool is_included) {
  Rewriter code(without_engine_lines(std::move(source)));
  for (std::size_t i = 0; i < code.size(); ++i) {
    const auto words = words_of(code.token(i));
    if (words.size() < 2) continue;
    if (words[0].text == "version") code.replace(i, version_for_vulkan(words, is_included));
    // It is newer than our glslang. All that it does is to set an execution mode, so that is added afterwards.
    if (words[0].text == "extension" && words[1].text == "GL_EXT_maximal_reconvergence") code.replace(i, "");
  }
  return code.text();
}

// Whether there was one.
bool drop_reconvergence_attribute(Rewriter& code) {
  bool found = false;
  for (std::size_t i = 0; i < code.size(); ++i) {
    if (code[i] != "maximally_reconverges") continue;
    found = true;
    const bool is_alone = code[i - 1] == "[" && code[i + 1] == "]";
    const std::size_t first = is_alone ? i - 2 : code[i - 1] == "," ? i - 1 : i;
    for (std::size_t each = first; each < first + (is_alone ? 5 : 2); ++each) code.replace(each, "");
  }
  return found;
}

}  // namespace

Names glsl_entries(const std::filesystem::path& folder, const std::string& file) {
  const Names versions = names_of_variants(engine_variants(read_source(folder / file)));
  return versions.empty() ? Names{"main"} : versions;
}

Compilation compile_glsl(const std::filesystem::path& folder, const std::string& file, SourceOptions options) {
  const std::string name = shown_name(folder, file);
  about_file(name, [&] {
    add_engine_defines(read_source(folder / file), choose_entry(glsl_entries(folder, file), options.entry),
                       options.defines);
  });
  options.entry = "main";
  options.adapt = as_glslang_takes_it;
  Rewriter code(preprocess_source(folder, file, options));
  const bool reconverges = drop_reconvergence_attribute(code);
  if (!convert_from_opengl(code) && !reconverges) return compile_source(folder, file, options);
  Compilation compiled = compile_text(code.text(), name, options);
  if (reconverges) compiled.spirv = with_maximal_reconvergence(std::move(compiled.spirv), options.entry);
  return compiled;
}

}  // namespace scanbench
