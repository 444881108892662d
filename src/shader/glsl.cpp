#include "shader/glsl.h"

#include <utility>

#include "kernel/sources.h"
#include "shader/rewriter.h"
#include "shader/spirv_edits.h"

namespace scanbench {
namespace {

// GL_EXT_maximal_reconvergence is newer than our glslang. All that it does is to set an execution mode, so that is
// added afterwards.
std::string with_known_extensions(std::string source) {
  Rewriter code(std::move(source));
  for (std::size_t i = 0; i < code.size(); ++i) {
    const auto words = words_of(code.token(i));
    if (words.size() > 1 && words[0].text == "extension" && words[1].text == "GL_EXT_maximal_reconvergence")
      code.replace(i, "");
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

Compilation compile_glsl(const std::filesystem::path& folder, const std::string& file, SourceOptions options) {
  options.entry = "main";
  options.adapt = with_known_extensions;
  Rewriter code(preprocess_source(folder, file, options));
  if (!drop_reconvergence_attribute(code)) return compile_source(folder, file, options);
  Compilation compiled = compile_text(code.text(), shown_name(folder, file), options);
  compiled.spirv = with_maximal_reconvergence(std::move(compiled.spirv), options.entry);
  return compiled;
}

}  // namespace scanbench
