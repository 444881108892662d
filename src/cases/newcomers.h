// Types and operators that came after release 0.1.0. A command line that passed then must still pass, so `all` takes
// them in only for the kernels that can run them.
#pragma once

#include <string>

#include "cases/sweep.h"

namespace scanbench {

// Whether the problem is in the sweep only because `all` has grown. It may then be unsupported even under --strict.
bool is_optional(const Sweep& sweep, const Problem& problem);

// Why `all` does not offer the problem to the kernel, or nothing.
std::string withheld(const Sweep& sweep, const Kernel& kernel, const Problem& problem);

// For a command whose files were meant for the released cases alone.
void drop_newcomers(Sweep& sweep);

}  // namespace scanbench
