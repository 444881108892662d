// Everything that the tool prints goes through here, so that text stays text and a failed write is noticed.
#pragma once

#include <cstdio>
#include <string>
#include <string_view>

namespace scanbench {

// For people: nothing in the text can drive the terminal.
void print_text(std::string_view text, std::FILE* stream = stdout);

// For programs, and for the tool's own terminal codes: the bytes as they are.
void print_bytes(std::string_view bytes, std::FILE* stream = stdout);

// Why something printed to stdout did not arrive, or nothing. A reader that leaves early, as `head` does, is no loss.
std::string output_loss();

}  // namespace scanbench
