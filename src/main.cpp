#include <exception>

#include "base/error.h"
#include "cli/commands.h"
#include "platform/native.h"
#include "platform/streams.h"
#include "supervisor/supervisor.h"
#include "worker/serve.h"

int main(int argc, char** argv) {
  using namespace scanbench;
  const auto complain = [](const std::string& message) { print_text("scanbench: " + message + "\n", stderr); };
  try {
    prepare_standard_streams();
    survive_failed_writes();
    const Names words = command_line(argc, argv);
    if (words.size() == 2 && words[1] == kWorkerArgument) return worker_main();
    const int exit_code = parse_arguments(words)();
    if (output_loss().empty()) return exit_code;
    complain("cannot write to standard output, so what was printed is lost: " + output_loss());
    return exit_code == kPassed ? kBadUsage : exit_code;
  } catch (const Interrupted& interrupted) {
    constexpr int kSignalBase = 128;
    return kSignalBase + interrupted.signal;
  } catch (const Error& error) {
    complain(error.what());
    return error.exit_code;
  } catch (const std::exception& error) {  // From the file system, mostly.
    complain(error.what());
    return kBadUsage;
  }
}
