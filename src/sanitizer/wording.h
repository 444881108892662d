// The sanitizer's findings in words.
#pragma once

#include <string>

#include "sanitizer/suspects.h"

namespace scanbench::sanitizer {

// What happened, such as "in workgroup 0 of scan.comp, invocation 3 (scan.comp:12) reads partial[2] and …".
std::string describe(const Trace& trace, const Suspect& suspect);
std::string describe(const Trace& trace, const Divergence& divergence);

// The same, for a suspect that makes the scan wrong, with what kind of fault it is.
std::string describe_fault(const Trace& trace, const Suspect& suspect);

}  // namespace scanbench::sanitizer
