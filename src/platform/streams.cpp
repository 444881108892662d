#include "platform/streams.h"

#include <cerrno>
#include <system_error>

#include "base/quoting.h"
#include "platform/native.h"

namespace scanbench {
namespace {

int stdout_error = 0;

}  // namespace

void print_text(std::string_view text, std::FILE* stream) { print_bytes(printable(text), stream); }

// A failure does not stop a run, whose result file still matters.
void print_bytes(std::string_view bytes, std::FILE* stream) {
  if (!write_stream(bytes, stream) && stream == stdout && errno != EPIPE) stdout_error = errno;
}

std::string output_loss() {
  if (stdout_error == EBADF) return "it is closed";
  return stdout_error == 0 ? "" : std::generic_category().message(stdout_error);
}

}  // namespace scanbench
