#include <cstdio>
#include <exception>

#include "cli/commands.h"
#include "notation/error.h"
#include "supervisor/supervisor.h"
#include "worker/worker.h"

int main(int argc, char** argv) {
  using namespace scanbench;
  try {
    const Names words(argv, argv + argc);
    if (words.size() == 2 && words[1] == kWorkerArgument) return worker_main();
    const int exit_code = parse_arguments(words)();
    if (std::fflush(stdout) != 0) throw usage_error("cannot write to standard output");
    return exit_code;
  } catch (const Interrupted& interrupted) {
    constexpr int kSignalBase = 128;
    return kSignalBase + interrupted.signal;
  } catch (const Error& error) {
    std::fprintf(stderr, "scanbench: %s\n", error.what());
    return error.exit_code;
  } catch (const std::exception& error) {  // From the file system, mostly.
    std::fprintf(stderr, "scanbench: %s\n", error.what());
    return kBadUsage;
  }
}
