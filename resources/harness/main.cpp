// The runner of a CUDA or C++ kernel: answers the requests of docs/runners.md.
#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <exception>

#include "open_case.h"

namespace scanbench {
namespace {

// The protocol keeps the standard streams to itself: the kernel reads nothing, and prints to standard error. The
// harness is linked first, so this comes before the kernel's own global constructors.
const struct Streams {
  Streams() {
    dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
  }
  std::FILE* requests = fdopen(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3), "r");
  std::FILE* answers = fdopen(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3), "w");
} streams;

std::string member(const char* key, const std::string& json) { return json_text(key) + ":" + json; }

std::string hello(const Request& request) {
  const device::Found found = device::start({request.text("device.uuid"), request.is_true("device.is_cpu"),
                                             request.is_true("device.was_named"), request.number("evict_bytes")});
  std::string libraries;
  for (const function::Library* library = function::libraries; library->name != nullptr; ++library) {
    std::string version = std::to_string(library->major) + "." + std::to_string(library->minor);
    if (library->patch >= 0) version += "." + std::to_string(library->patch);
    libraries += (libraries.empty() ? "" : ",") + member(library->name, json_text(version));
  }
  return member("device", json_text(found.place)) + "," + member("timer", json_text(found.timer)) + "," +
         member("libraries", "{" + libraries + "}");
}

std::string run(OpenCase& open, const Request& request) {
  const device::Times times = open.run({request.number("warm_ups"), request.is_true("cold"), request.is_true("empty")},
                                       static_cast<std::uint32_t>(request.number("poison")));
  // Whole numbers, since the kernel may have set a locale with a decimal comma.
  const auto whole = [](double ns) { return std::to_string(static_cast<long long>(ns + 0.5)); };
  return member("ns", whole(times.ns)) + "," + member("host_ns", whole(times.host_ns)) + "," +
         member("scratch_bytes", std::to_string(open.scratch_bytes())) +
         (times.warning.empty() ? "" : "," + member("warning", json_text(times.warning)));
}

// The members of the answer.
std::string answer(const Request& request, std::map<std::string, OpenCase>& cases) {
  const std::string& task = request.text("do");
  if (task == "hello") return hello(request);
  const std::string& id = request.text("id");
  if (task == "run") return run(cases.at(id), request);
  if (task == "open") cases.try_emplace(id, request);
  if (task == "push") cases.at(id).push(request);
  if (task == "pull") cases.at(id).pull(request.text("block"));
  if (task == "close") cases.erase(id);
  return "";
}

std::string answer_or_verdict(const char* line, std::map<std::string, OpenCase>& cases) {
  Verdict verdict;
  try {
    return answer(Request(line), cases);
  } catch (const Verdict& thrown) {
    verdict = thrown;
  } catch (const std::exception& error) {
    verdict = {"crashed", error.what()};
  }
  return member("status", json_text(verdict.status)) + "," + member("reason", json_text(verdict.reason));
}

}  // namespace
}  // namespace scanbench

int main() {
  using scanbench::streams;
  std::map<std::string, scanbench::OpenCase> cases;
  char* line = nullptr;
  for (std::size_t room = 0; getline(&line, &room, streams.requests) > 0;) {
    std::fprintf(streams.answers, "{%s}\n", scanbench::answer_or_verdict(line, cases).c_str());
    std::fflush(streams.answers);
  }
  std::free(line);
}
