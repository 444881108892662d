#pragma once

namespace scanbench {

extern const char* const kVersion;
extern const char* const kRevision;

}  // namespace scanbench
