#include "base/json.h"

#include <utf8.h>

#include <algorithm>
#include <set>
#include <vector>

#include "base/numbers.h"

namespace scanbench {
namespace {

constexpr std::size_t kMaxDepth = 64;
constexpr std::size_t kMaxKeys = 1000;  // Ordered objects look keys up one by one.

// The library's own words for these do not tell a person what to mend.
void refuse_usual_slips(std::string_view text, std::size_t at, std::string_view complaint) {
  if (at >= text.size()) return;
  const auto line = std::ranges::count(text.substr(0, at), '\n') + 1;
  const auto says = [&](std::string_view words) { return complaint.find(words) != std::string_view::npos; };
  const std::string before = trimmed(text.substr(0, at));
  const bool closes =
      says("unexpected ']'; expected '[', '{', or a literal") || says("unexpected '}'; expected string");
  if (closes && !before.ends_with(':')) {
    throw usage_error("line {}: JSON allows no trailing comma; remove the one before this {}", line, text[at]);
  }
  const std::u32string letters = utf8::utf8to32(utf8::replace_invalid(text.substr(at, 4)));
  if (letters[0] >= 0x80 && letters[0] != 0xFFFD && says("invalid literal")) {
    throw usage_error("line {}: U+{:04X}{} stands outside a string; type a plain space or quote", line,
                      static_cast<unsigned>(letters[0]), letters[0] == 0xA0 ? ", a no-break space," : "");
  }
}

// Checks a document's shape before any of it is built.
class ShapeCheck : public nlohmann::json_sax<Json> {
 public:
  explicit ShapeCheck(std::string_view text) : text_(text) {}

  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool number_integer(number_integer_t /*value*/) override { return true; }
  bool number_unsigned(number_unsigned_t /*value*/) override { return true; }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return true; }
  bool string(string_t& /*value*/) override { return true; }
  bool binary(binary_t& /*value*/) override { return true; }
  bool start_object(std::size_t /*size*/) override { return enter(); }
  bool start_array(std::size_t /*size*/) override { return enter(); }
  bool end_object() override { return leave(); }
  bool end_array() override { return leave(); }

  bool key(string_t& name) override {
    if (!keys_.back().insert(folded(name)).second) throw usage_error(R"(the key "{}" appears twice)", name);
    if (keys_.back().size() > kMaxKeys) throw usage_error("an object has over {} keys", kMaxKeys);
    return true;
  }

  bool parse_error(std::size_t position, const std::string& /*token*/, const Json::exception& error) override {
    refuse_usual_slips(text_, position - 1, error.what());
    throw usage_error("not valid JSON in UTF-8, or cut short: {}", describe(error));
  }

 private:
  bool enter() {
    keys_.emplace_back();
    if (keys_.size() > kMaxDepth) throw usage_error("JSON is nested deeper than the limit of {}", kMaxDepth);
    return true;
  }

  bool leave() {
    keys_.pop_back();
    return true;
  }

  std::string_view text_;
  std::vector<std::set<std::string>> keys_;
};

}  // namespace

Json parse_json(const std::string& text) {
  constexpr bool kIgnoreComments = true;
  ShapeCheck check(text);
  Json::sax_parse(text, &check, Json::input_format_t::json, true, kIgnoreComments);
  return Json::parse(text, nullptr, true, kIgnoreComments);
}

std::string dump_json(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

Json with_known_keys(const Json& object, const Names& keys) {
  if (!object.is_object()) throw usage_error("expected an object with keys from: {}", joined(keys));
  Json result = Json::object();
  for (const auto& [key, value] : object.items()) result[keys[choose_name(key, keys, "key")]] = value;
  return result;
}

std::string describe(const Json::exception& error) {
  constexpr std::size_t kLongest = 300;
  const std::string_view message = error.what();
  return std::string(message.substr(message.find("] ") + 2, kLongest));
}

std::string scalar_text(const Json& value) {
  if (value.is_string()) return value.get<std::string>();
  if (value.is_number_float()) return fmt::format("{}", value.get<double>());  // 1e8 is 100000000, not 100000000.0.
  if (value.is_number() || value.is_boolean()) return dump_json(value);
  throw usage_error("expected a string, a number, true or false, not {}", value.type_name());
}

std::uint64_t whole_number(const Json& value, std::uint64_t highest) {
  return parse_integer(scalar_text(value), 0, highest);
}

}  // namespace scanbench
