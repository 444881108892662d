// Text from users, files and drivers stays text, wherever it is put.
#pragma once

#include <string>
#include <string_view>

#include "base/names.h"

namespace scanbench {

// Valid UTF-8 that cannot drive a terminal or break a document. Line breaks stay.
std::string printable(std::string_view text);

// The same on one line; and that with markup as character references.
std::string on_one_line(std::string_view text);
std::string in_xml(std::string_view text);
std::string in_markdown(std::string_view text);

// A command line that a POSIX shell reads back as exactly these words.
std::string shell_command(const Names& words);

}  // namespace scanbench
