#include "base/quoting.h"

#include <fmt/format.h>
#include <utf8.h>

#include <algorithm>
#include <cctype>
#include <filesystem>

namespace scanbench {
namespace {

bool is_control(char32_t letter) { return (letter < ' ' && letter != '\n') || (letter >= 0x7F && letter < 0xA0); }

// XML has no place for these, not even as references.
bool is_noncharacter(char32_t letter) { return (letter & 0xFFFE) == 0xFFFE || (letter >= 0xFDD0 && letter <= 0xFDEF); }

std::string with_references(std::string_view text, std::string_view special) {
  std::string result;
  for (const char letter : on_one_line(text)) {
    result +=
        special.find(letter) == std::string_view::npos ? std::string(1, letter) : fmt::format("&#{};", int{letter});
  }
  return result;
}

std::string quoted_for_posix(const std::string& word) {
  std::string text = "'";
  for (const char letter : word) text += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  return text + '\'';
}

// Backslashes count double only before a quote, and two quotes stand for one.
std::string quoted_for_windows(const std::string& word) {
  std::string text = "\"";
  for (const char letter : word + '"') {
    if (letter == '"') text.append(text.size() - 1 - text.find_last_not_of('\\'), '\\') += '"';
    text += letter;
  }
  text.pop_back();
  return text;
}

}  // namespace

std::string printable(std::string_view text) {
  std::string result;
  for (const char32_t letter : utf8::utf8to32(utf8::replace_invalid(text))) {
    if (letter != '\t' && (is_control(letter) || is_noncharacter(letter))) {
      result += fmt::format("\\u{:04X}", static_cast<unsigned>(letter));
    } else {
      utf8::append(letter == '\t' ? U' ' : letter, result);
    }
  }
  return result;
}

std::string on_one_line(std::string_view text) {
  std::string line = printable(text);
  std::ranges::replace(line, '\n', ' ');
  return line;
}

std::string in_xml(std::string_view text) { return with_references(text, "&<>\"'"); }

std::string in_markdown(std::string_view text) { return with_references(text, "&<>|\\`*_[]~$@#"); }

std::string shell_command(const Names& words) {
  constexpr bool kOnWindows = std::filesystem::path::preferred_separator == '\\';
  Names quoted;
  for (const auto& word : words) {
    const bool plain = !word.empty() && std::ranges::all_of(word, [](unsigned char letter) {
      return std::isalnum(letter) != 0 || (kOnWindows && letter == '\\') ||
             std::string_view("-_./=:,+").find(static_cast<char>(letter)) != std::string_view::npos;
    });
    quoted.push_back(plain ? word : (kOnWindows ? quoted_for_windows : quoted_for_posix)(word));
  }
  return joined(quoted, " ");
}

}  // namespace scanbench
