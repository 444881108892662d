#include <CLI/CLI.hpp>
#include <algorithm>
#include <sstream>

#include "base/error.h"
#include "cli/commands.h"
#include "cli/config.h"
#include "cli/drawn_config.h"
#include "cli/make_request.h"
#include "platform/streams.h"
#include "results/version.h"
#include "supervisor/peers.h"

namespace scanbench {
namespace {

constexpr const char* kExamples = R"(Lists take commas or repeat, and the cases are their product.

Examples:
  scanbench --kernel blelloch --n 1e8
  scanbench --kernel all,cub --type u32,f32 --n 2^10..2^28 --out results/mine.json
  scanbench --kernel ./scan.cu,./my_cumsum.py,lookback,peers --type f32 --n 2^28
  scanbench --config standard --label "RTX 4090"
  scanbench --draw 60 --seed 7 --kernel lookback,cub
  scanbench new my-scan && scanbench verify --kernel ./my-scan
  scanbench tune --kernel lookback --n 2^10..2^28:x4 --budget 120 --out tuned.json
  scanbench compare base.json new.json --threshold 3%

Exit codes: 0 passed, 1 a case failed, 2 bad usage or file, 3 nothing could run,
4 inconclusive under --strict, 130 or 143 interrupted.)";

void add_options(CLI::App& app, Command command) {
  for (const auto& option : options()) {
    if ((option.commands & command) == 0) continue;
    const std::string flag = "--" + option.name;
    if (option.kind == Option::Switch) {
      app.add_flag(flag)->description(option.help)->disable_flag_override();
    } else {
      app.add_option(flag)->description(option.help)->type_name(option.value_name)->expected(1)->take_all();
    }
  }
}

// Where an option with one value is repeated, the last one counts.
GivenOptions given_flags(const CLI::App& app, Command command) {
  GivenOptions flags;
  for (const auto& option : options()) {
    const std::string flag = "--" + option.name;
    const CLI::Option* parsed = app.get_option_no_throw(flag);
    if ((option.commands & command) == 0 || parsed->empty()) continue;
    Names values = parsed->results();
    if (option.kind < Option::List) values = {option.kind == Option::Switch ? "true" : values.back()};
    flags[option.name] = {values, flag, {}};
  }
  return flags;
}

// The hidden ones serve the tool's own files, and are not for people.
Names command_names(const CLI::App& app) {
  Names names;
  for (const auto* command : app.get_subcommands({})) {
    if (!command->get_group().empty()) names.push_back(command->get_name());
  }
  return names;
}

void refuse_extras(const CLI::App& app) {
  if (app.remaining().empty()) return;
  const std::string word = app.remaining()[0];
  Names known;
  if (word.starts_with('-')) {
    for (const auto* option : app.get_options()) {
      for (const auto& name : option->get_lnames()) known.push_back("--" + name);
    }
    const std::string flag = word.substr(0, word.find('='));
    if (std::ranges::any_of(options(), [&](const Option& option) { return flag == "--" + option.name; })) {
      throw usage_error("{} belongs to another command; see --help", flag);
    }
    choose_name(flag, known, "flag");
  } else if (app.get_parent() == nullptr && folded(word) == "run") {
    throw usage_error("a timing run has no command: scanbench --kernel blelloch --n 1e8");
  } else if (app.get_parent() == nullptr && find_name(word, {"report", "plot"})) {
    throw usage_error("that is a program of its own: scanbench-{0}, or scripts/{0} in a checkout", folded(word));
  } else if (app.get_parent() == nullptr && folded(word) == "help") {
    throw usage_error("for help, run scanbench --help, or scanbench COMMAND --help");
  } else if (app.get_parent() == nullptr && app.parse_order().empty()) {
    choose_name(word, command_names(app), "command");
  }
  throw usage_error(R"(unexpected argument "{}"; a list takes commas, as in --type u32,f32)", word);
}

Config config_of(const GivenOptions& flags) {
  if (flags.contains("draw") && flags.contains("config")) throw usage_error("give --draw or --config, and not both");
  if (flags.contains("draw")) return parse_config(drawn_config(flags), "--draw");
  for (const char* name : {"draw-size", "print-config"}) {
    if (flags.contains(name)) throw usage_error("--{} needs --draw, as in --draw 60", name);
  }
  return flags.contains("config") ? read_config(flags.at("config").values[0]) : Config();
}

// Or the user would believe that the config held the other flags too.
std::string config_to_print(const GivenOptions& flags) {
  for (const auto& [name, given] : flags) {
    if (!find_name(name, {"print-config", "draw", "draw-size", "seed"}))
      throw usage_error("--print-config prints the draw alone; give --{} when you run that config", name);
  }
  return drawn_config(flags);
}

Request request_of(const CLI::App& app, Command command, const Names& words) {
  const GivenOptions flags = given_flags(app, command);
  Request request = make_request(command, flags, config_of(flags));
  request.command = words;
  request.command[0] = "scanbench";
  return request;
}

// Finds out which of `peers` can run. Their libraries take seconds to load, so a run goes on with the same supervisor.
std::optional<Supervisor> settle_peers(Request& request) {
  if (request.optional_kernels.empty()) return std::nullopt;
  Supervisor supervisor(request.settings, request.variables_a);
  for (const std::string& line : drop_absent_peers(request, supervisor))
    print_text("Left out of the peers, " + line + "\n", stderr);
  return supervisor;
}

// For shell completion: the values of an option, or the commands.
Names choices_of(const CLI::App& app, const std::string& name) {
  if (name == "commands") return command_names(app);
  const auto option = std::ranges::find(options(), name, &Option::name);
  return option != options().end() && option->choices ? option->choices() : Names();
}

std::function<int()> printing(const std::string& text) {
  return [=] {
    print_bytes(text);
    return kPassed;
  };
}

std::function<int()> parse(const Names& words) {
  CLI::App app("Verifies and times GPU prefix scans through Vulkan. With no command it makes a timing run.",
               "scanbench");
  app.ignore_case()->allow_extras()->require_subcommand(0, 1);
  app.option_defaults()->ignore_case();
  app.set_version_flag("--version", fmt::format("scanbench {} ({})", kVersion, kRevision));
  add_options(app, kRun);
  const auto add_command = [&](const char* name, const char* description, const char* example) {
    return app.add_subcommand(name, description)->footer(std::string("Example:\n  ") + example);
  };

  auto* verify = add_command("verify", "Checks kernels at the sizes where scans break, without timing",
                             "scanbench verify --kernel ./my-scan --type all --op all --mode all");
  add_options(*verify, kVerify);
  auto* tune = add_command("tune", "Searches kernels' parameters, and writes a profile",
                           "scanbench tune --kernel lookback --n 2^10..2^28:x4 --budget 120 --out tuned.json");
  add_options(*tune, kTune);
  auto* exporting =
      add_command("export", "Writes one scan for your own program: GLSL and a C header, or WGSL and JavaScript",
                  "scanbench export --kernel lookback --type u32 --mode exclusive --out engine/scan");
  add_options(*exporting, kExport);
  auto* inspect = add_command("inspect", "Compiles without running, and shows registers, spills and shared memory",
                              "scanbench inspect --kernel lookback --type u32,u64 --param ROWS=4,11");
  add_options(*inspect, kInspect);

  auto* ab = add_command("ab", "Times two drivers or settings in alternating rounds, until each case is decided",
                         "scanbench ab --a VK_ICD_FILENAMES=old.json --b VK_ICD_FILENAMES=new.json --config ci");
  add_options(*ab, kAb);

  std::string base_path;
  std::string new_path;
  auto* compare = add_command("compare", "Says which cases got slower or faster between two runs",
                              "scanbench compare base.json new.json --threshold 3% --format markdown");
  compare->add_option("BASE", base_path, "A result file, or a folder of shards or of repeated runs")->required();
  compare->add_option("NEW", new_path, "Likewise")->required();
  add_options(*compare, kCompare);

  std::string folder;
  std::string from;
  auto* create =
      add_command("new", "Writes a kernel or an operator of your own", "scanbench new my-scan --from subgroup");
  create->add_option("NAME", folder, "The folder to create")->required();
  auto* copied = create->add_option("--from", from, "The kernel to copy (default: a short, commented starter)")
                     ->type_name("KERNEL");
  std::string language = "glsl";
  auto* written =
      create->add_option("--language", language, "The starter's: " + joined(starter_languages()) + " (default glsl)");
  written->type_name("NAME")->excludes(copied);
  Names shaders;
  Names macros;
  Names includes;
  auto* shipped = create->add_option("--from-shaders", shaders,
                                     "Your GLSL, HLSL, Slang, WGSL or SPIR-V files, to draft a plan for");
  shipped->type_name("FILE")->excludes(copied)->excludes(written);
  create->add_option("--define", macros, "A macro that those shaders need")->type_name("NAME=VALUE")->needs(shipped);
  create->add_option("--include", includes, "A folder that holds their includes")->type_name("DIR")->needs(shipped);

  auto* is_operator = create->add_flag("--operator")->description("Writes an operator's folder instead, for --op");
  is_operator->excludes(copied)->excludes(written)->excludes(shipped);

  bool as_json = false;
  Names listed;
  auto* devices = add_command("devices", "Lists devices and the limits that matter", "scanbench devices --json");
  auto* kernels = add_command("kernels", "Lists kernels, their parameters and their needs", "scanbench kernels --json");
  kernels->add_option("KERNEL", listed, "Names, folders or files (default: every built-in kernel)");
  for (auto* list : {devices, kernels}) list->add_flag("--json", as_json, "Prints JSON");

  std::string completed;
  auto* schema = app.add_subcommand("schema", "Prints the schema of config files")->group("");
  auto* choices = app.add_subcommand("choices", "Prints the values of an option")->group("");
  choices->add_option("OPTION", completed);
  app.footer(kExamples);

  try {
    app.parse(Names(words.rbegin(), words.rend() - 1));
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app.exit(request, text);
    return printing(text.str());
  } catch (const CLI::ParseError& error) {
    throw usage_error("{}; see --help", error.what());
  }
  refuse_extras(app);
  for (const auto* command : app.get_subcommands()) {
    refuse_extras(*command);
    if (!app.parse_order().empty())
      throw usage_error("put the command first: scanbench {} --flags", command->get_name());
  }

  const auto running = [&](const CLI::App& parsed, Command command) {
    return [request = request_of(parsed, command, words)]() mutable {
      std::optional<Supervisor> started = settle_peers(request);
      return request.dry_run ? dry_run_command(request) : run_command(request, std::move(started));
    };
  };
  const auto sweeping = [&](const CLI::App& parsed, Command command, int (*run)(const Request&)) {
    return [run, request = request_of(parsed, command, words)]() mutable {
      settle_peers(request);
      return request.dry_run ? dry_run_command(request) : run(request);
    };
  };
  if (verify->parsed()) return running(*verify, kVerify);
  if (tune->parsed()) return sweeping(*tune, kTune, tune_command);
  if (ab->parsed()) return sweeping(*ab, kAb, ab_command);
  if (exporting->parsed()) return sweeping(*exporting, kExport, export_command);
  if (inspect->parsed()) return sweeping(*inspect, kInspect, inspect_command);
  if (compare->parsed()) {
    return
        [=, request = request_of(*compare, kCompare, words)] { return compare_command(request, base_path, new_path); };
  }
  if (schema->parsed()) return printing(config_schema());
  if (choices->parsed()) return printing(joined(choices_of(app, completed), " ") + "\n");
  if (!is_operator->empty()) return [=] { return new_operator_command(folder); };
  if (!shaders.empty()) return [=] { return new_from_shaders_command(folder, shaders, macros, includes); };
  if (create->parsed()) return [=] { return new_command(folder, from, language); };
  if (devices->parsed()) return [=] { return devices_command(as_json); };
  if (kernels->parsed()) return [=] { return kernels_command(listed, as_json); };
  if (const GivenOptions flags = given_flags(app, kRun); flags.contains("print-config") && flags.contains("draw"))
    return printing(config_to_print(flags));
  return running(app, kRun);
}

}  // namespace

std::function<int()> parse_arguments(const Names& words) {
  try {
    return parse(words);
  } catch (const Error& error) {
    throw Error(find_name("--bisect", words) ? kCannotTell : error.exit_code, error.what());
  }
}

}  // namespace scanbench
