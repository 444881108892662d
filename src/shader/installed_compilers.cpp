#include "shader/installed_compilers.h"

#include <algorithm>
#include <fstream>

#include "base/lists.h"
#include "base/quoting.h"
#include "kernel/sources.h"
#include "platform/other_program.h"
#include "platform/system.h"
#include "shader/engines.h"
#include "shader/hlsl_repairs.h"
#include "shader/memo.h"
#include "shader/rewriter.h"
#include "shader/spirv_edits.h"

namespace scanbench {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::seconds kPatience(120);
constexpr std::size_t kDiagnosticsShown = 6;

bool contains_text(std::string_view text, std::string_view part) { return text.find(part) != std::string::npos; }

std::optional<InstalledCompiler> first_that_runs(bool is_dxc, const std::vector<Names>& commands) {
  for (const Names& command : commands) {
    Names words = command;
    words.emplace_back(is_dxc ? "--version" : "-version");
    const auto run = run_program(words, kPatience);
    if (!run || !run->succeeded) continue;
    // DXC says "libdxcompiler.so: 1.8(dev;4662-416fab6b)".
    const std::string line = split(trimmed(run->output) + '\n', '\n')[0];
    const std::size_t colon = line.find(": ");
    const std::string version = on_one_line(trimmed(line.substr(colon == std::string::npos ? 0 : colon + 1)));
    return InstalledCompiler{is_dxc, (is_dxc ? "DXC " : "Slang ") + version, command};
  }
  return std::nullopt;
}

// A copy of a shader and its includes, as glslang would see them: in UTF-8, without an engine's lines, with every
// include found, and under the names that messages should show.
class StagedSources {
 public:
  StagedSources(const fs::path& folder, const std::string& file, const SourceOptions& options, bool repairs)
      : root(copy_of(folder / file)) {
    const std::vector<fs::path> sources = with_includes(folder / file, options.include_folders);
    for (const fs::path& source : sources) all_text += read_source(source);
    for (const fs::path& source : sources) {
      Rewriter code(without_engine_lines(read_source(source)));
      for (std::size_t i = 0; i < code.size(); ++i) {
        const std::string name = included_name(code.token(i));
        const auto found = name.empty() ? std::nullopt : find_include(source, name, options.include_folders);
        const auto words = words_of(code.token(i));
        is_whole = is_whole && (!name.empty() || words.empty() || words[0].text != "include");
        if (found) code.replace(i, fmt::format("#include \"{}\"", copy_of(*found).generic_string()));
      }
      if (repairs) repair_for_slang(code);
      const std::string heading =
          source != sources[0] ? "" : macros_with_parameters(options) + (repairs ? missing_overloads(all_text) : "");
      const std::string text = fmt::format("{}\n#line 1 \"{}\"\n{}", heading, shown(folder, source), code.text());
      write(copy_of(source), text);
      copies_ += copy_of(source).generic_string() + '\0' + text + '\0';
    }
  }

  // Each file is at its whole path below the temporary folder, so that Slang finds its imports.
  [[nodiscard]] fs::path copy_of(const fs::path& source) const {
    return temporary.path / "sources" / absolute(source).lexically_normal().relative_path();
  }

  // All that a compiler's result depends on, if the copy is whole.
  [[nodiscard]] std::string identity(const Names& command) const {
    std::string text = shell_command(command) + copies_;
    const std::string varies = temporary.path.filename().string();
    for (std::size_t at = 0; (at = text.find(varies, at)) != std::string::npos;) text.erase(at, varies.size());
    return text;
  }

  const TemporaryFolder temporary;
  const fs::path root;
  std::string all_text;
  bool is_whole = true;  // It is not if a macro names an include, which only the compiler can follow.

 private:
  static std::string macros_with_parameters(const SourceOptions& options) {
    std::string text;
    for (const auto& [name, value] : options.defines) {
      if (!is_identifier(name)) text += fmt::format("#define {} {}\n", name, value);
    }
    return text;
  }

  static std::string shown(const fs::path& folder, const fs::path& source) {
    const fs::path inside = absolute(source).lexically_normal().lexically_relative(absolute(folder).lexically_normal());
    const bool is_inside = !inside.empty() && *inside.begin() != "..";
    std::string name = on_one_line(is_inside ? shown_name(folder, inside.string()) : source.filename().string());
    std::erase_if(name, [](char letter) { return letter == '"' || letter == '\\'; });
    return name;
  }

  static void write(const fs::path& path, const std::string& text) {
    create_directories(path.parent_path());
    if (!(std::ofstream(path, std::ios::binary) << text << std::flush))
      throw Failure(Status::CompileError, "its sources cannot be copied to the temporary folder");
  }

  std::string copies_;
};

// One line for each. Newer Slang spreads one over several: the heading, " --> file:line:column", and a label after ^.
Names diagnostics_in(const std::string& log) {
  Names all;
  bool is_spread = false;
  for (const std::string& whole : split(log, '\n')) {
    const std::string line = on_one_line(trimmed(whole));
    const bool is_heading = line.starts_with("warning") || line.starts_with("error") || line.starts_with("fatal") ||
                            line.starts_with("internal error");
    if (is_heading || (!is_spread && (contains_text(line, ": warning") || contains_text(line, "error: ") ||
                                      contains_text(line, "): error")))) {
      all.push_back(line);
      is_spread = is_heading && contains_text(line, "[E");
    } else if (is_spread && line.starts_with("--> ")) {
      all.back().insert(0, line.substr(4) + ": ");
    } else if (is_spread && line.starts_with('|') && contains_text(line, "^ ")) {
      all.back() += ": " + line.substr(line.find("^ ") + 2);
    } else if (line.empty() || line == "--'") {
      is_spread = false;
    }
  }
  Names distinct;
  for (const std::string& each : all) add_once(distinct, each);
  return distinct;
}

[[noreturn]] void report_errors(const InstalledCompiler& compiler, const ProgramRun& run) {
  Names errors = diagnostics_in(run.output);
  std::erase_if(errors, [](const std::string& each) { return contains_text(each, " warning"); });
  errors.resize(std::min(errors.size(), kDiagnosticsShown));
  if (errors.empty()) errors = {fmt::format("it {}: {}", run.ending, printable(trimmed(run.output.substr(0, 500))))};
  const bool declines = contains_text(run.output, "#error");
  throw Failure(declines ? Status::Unsupported : Status::CompileError, "{} says:\n{}", compiler.name,
                joined(errors, "\n"));
}

void append(Names& words, const Names& more) { words.insert(words.end(), more.begin(), more.end()); }

// The flags that both compilers take.
Names common_flags(const StagedSources& staged, const fs::path& shader, const SourceOptions& options) {
  Names flags;
  for (const auto& [name, value] : options.defines) {
    if (is_identifier(name)) flags.push_back(fmt::format("-D{}={}", name, value));
  }
  Folders folders = options.include_folders;
  folders.insert(folders.begin(), absolute(shader).parent_path());
  for (const fs::path& folder : folders) append(flags, {"-I", staged.copy_of(folder).string()});
  for (const fs::path& folder : staged.is_whole ? Folders() : folders) append(flags, {"-I", folder.string()});
  if (options.shifts_registers) {
    append(flags, {"-fvk-t-shift", "0", "all", "-fvk-u-shift", std::to_string(kRegisterShift), "all", "-fvk-b-shift",
                   std::to_string(2 * kRegisterShift), "all"});
  }
  return flags;
}

Names dxc_flags(const StagedSources& staged, const SourceOptions& options, const fs::path& result) {
  Names flags{"-spirv",        "-T",
              "cs_6_6",        "-E",
              options.entry,   "-Fo",
              result.string(), options.vulkan_minor >= 2 ? "-fspv-target-env=vulkan1.2" : "-fspv-target-env=vulkan1.1"};
  if (contains_text(without_comments(staged.all_text), "16_t")) flags.emplace_back("-enable-16bit-types");
  if (options.keeps_lines) flags.emplace_back("-fspv-debug=line");
  return flags;
}

Names slang_flags(const SourceOptions& options, const fs::path& result) {
  // That warning only asks for the flags that shift registers, which are given where they are needed.
  Names flags{"-target", "spirv", "-matrix-layout-column-major", "-Wno-39029"};
  if (options.vulkan_minor < 2) append(flags, {"-profile", "spirv_1_3"});
  if (options.keeps_lines) flags.emplace_back("-g1");
  append(flags, {"-entry", options.entry, "-stage", "compute", "-o", result.string(), "-lang",
                 options.is_hlsl ? "hlsl" : "slang"});
  return flags;
}

// The flags of each attempt. HLSL 2021 refuses some older code, and Unity's is older.
std::vector<Names> language_versions(const InstalledCompiler& compiler, const std::string& file) {
  if (!compiler.is_dxc) return {{}};
  const bool is_unitys = folded(file).ends_with(".compute");
  return {{"-HV", is_unitys ? "2018" : "2021"}, {"-HV", is_unitys ? "2021" : "2018"}};
}

// The compiler's log, a NUL, and its SPIR-V. Throws the errors of the first command if none succeeds.
std::string run_compiler(const InstalledCompiler& compiler, const std::vector<Names>& commands,
                         const fs::path& result) {
  std::vector<ProgramRun> failed;
  for (const Names& command : commands) {
    const ProgramRun run = run_program(command, kPatience).value_or(ProgramRun{.ending = "could not be started"});
    if (run.succeeded) return run.output.substr(0, run.output.find('\0')) + '\0' + bytes_of(load_spirv(result));
    failed.push_back(run);
  }
  report_errors(compiler, failed.at(0));
}

Compilation read_result(const InstalledCompiler& compiler, const std::string& result) {
  const std::size_t end = result.find('\0');
  Compilation compiled{spirv_from(result.substr(end + 1)), compiler.name, diagnostics_in(result.substr(0, end))};
  Spirv checked = compiled.spirv;
  take_maximal_reconvergence(checked);
  about_file("what " + compiler.name + " made of it", [&] { validate_shader(checked, true); });
  return compiled;
}

}  // namespace

const std::optional<InstalledCompiler>& installed_dxc() {
  static const auto found = first_that_runs(true, {{"dxc"}});
  return found;
}

const std::optional<InstalledCompiler>& installed_slang() {
  static const std::string script = (resources_folder() / "engines" / "slangc.py").string();
  static const auto found = first_that_runs(false, {{"slangc"}, {"python3", script}, {"python", script}});
  return found;
}

Compilation compile_with(const InstalledCompiler& compiler, const fs::path& folder, const std::string& file,
                         const SourceOptions& options) {
  return about_file(shown_name(folder, file), [&] {
    const StagedSources staged(folder, file, options, options.is_hlsl && !compiler.is_dxc);
    const fs::path result = staged.temporary.path / "shader.spv";
    std::vector<Names> commands;
    for (const Names& version : language_versions(compiler, file)) {
      Names& words = commands.emplace_back(compiler.command);
      for (const Names& flags : {version, common_flags(staged, folder / file, options),
                                 compiler.is_dxc ? dxc_flags(staged, options, result) : slang_flags(options, result)})
        append(words, flags);
      words.push_back(staged.root.string());
    }
    const auto run = [&] { return run_compiler(compiler, commands, result); };
    const bool remembers = !compiler.is_dxc && staged.is_whole;  // DXC is quick.
    return read_result(compiler,
                       remembers ? remembered("spirv", compiler.name + staged.identity(commands[0]), run) : run());
  });
}

}  // namespace scanbench
