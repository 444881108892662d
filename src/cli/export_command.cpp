// Shows an export as it goes, and says what to do with it.
#include "base/error.h"
#include "base/quoting.h"
#include "cli/commands.h"
#include "export/export_run.h"
#include "platform/streams.h"

namespace scanbench {

int export_command(const Request& request) {
  const auto say = [](const std::string& line) { print_text(line + '\n'); };
  const std::size_t files = run_export(request, say);
  const auto path = [&](const char* name) { return shell_command({(request.out / name).string()}); };
  say(fmt::format("\nWrote {} files to {}. The engine needs only {}.h.", files, request.out.string(), request.prefix));
  say("Read:    " + path("README.md"));
  say(fmt::format("Try it:  cc {} -lvulkan && ./a.out", path("example.c")));
  return kPassed;
}

}  // namespace scanbench
