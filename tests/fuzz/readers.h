#pragma once

#include <string>

namespace scanbench {

// Gives the text to the size parser and to the config, profile, manifest and result readers. Returns how many accepted
// it. Refusing it with an Error is fine; any other exception escapes.
int feed_readers(const std::string& text);

}  // namespace scanbench
