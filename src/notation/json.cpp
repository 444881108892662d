#include "notation/json.h"

#include <fstream>
#include <set>
#include <vector>

#include "notation/numbers.h"

namespace scanbench {
namespace {

constexpr std::size_t kMaxDepth = 64;
constexpr std::size_t kMaxKeys = 1000;  // Ordered objects look keys up one by one.

// Checks a document's shape before any of it is built.
class ShapeCheck : public nlohmann::json_sax<Json> {
 public:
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

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/, const Json::exception& error) override {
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

  std::vector<std::set<std::string>> keys_;
};

}  // namespace

Json parse_json(const std::string& text) {
  constexpr bool kIgnoreComments = true;
  ShapeCheck check;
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

std::string read_file(const std::filesystem::path& path, std::uint64_t max_bytes) {
  std::error_code error;
  const std::uint64_t bytes = std::filesystem::file_size(path, error);
  if (error) throw usage_error("cannot read {}: {}", path.string(), error.message());
  if (bytes > max_bytes) throw usage_error("{} is over the limit of {}", path.string(), format_bytes(max_bytes));
  std::string text(bytes, '\0');
  if (!std::ifstream(path, std::ios::binary).read(text.data(), static_cast<std::streamsize>(bytes))) {
    throw usage_error("cannot read {}: {}", path.string(), std::generic_category().message(errno));
  }
  return text;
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
