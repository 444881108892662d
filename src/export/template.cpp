#include "export/template.h"

#include <deque>
#include <mustache.hpp>
#include <regex>
#include <stdexcept>
#include <utility>

#include "kernel/manifest.h"
#include "platform/system.h"

namespace scanbench {
namespace {

namespace mustache = kainjow::mustache;

mustache::data data_of(const Json& json) {
  if (json.is_boolean()) return {json.get<bool>()};
  if (json.is_primitive()) return {json.is_string() ? json.get<std::string>() : json.dump()};
  mustache::data data(json.is_array() ? mustache::data::type::list : mustache::data::type::object);
  for (const auto& item : json.items()) {
    json.is_array() ? data.push_back(data_of(item.value())) : data.set(item.key(), data_of(item.value()));
  }
  return data;
}

std::string read_template(const std::string& file, const std::string& prefix) {
  std::string text = read_text(resources_folder() / "templates" / "export" / file, kMaxConfigBytes);
  text = std::regex_replace(text, std::regex(R"(\bscan_)"), prefix + '_');
  text = std::regex_replace(text, std::regex(R"(\bSCAN_)"), macro_name(prefix) + '_');
  // The library drops an empty line only after a section that it has entered.
  return std::regex_replace(text, std::regex(R"((\{\{/[\w.]+\}\})\n)"), "$1{{#always}}{{/always}}\n");
}

class Context : public mustache::context<std::string> {
 public:
  Context(const mustache::data& data, std::string prefix) : prefix_(std::move(prefix)) { context::push(&data); }

  [[nodiscard]] const mustache::data* get(const std::string& name) const override {
    const mustache::data* value = context::get(name);
    if (value == nullptr) throw std::logic_error("an export's template has no value for " + name);
    return value;
  }

  [[nodiscard]] const mustache::data* get_partial(const std::string& file) const override {
    std::string text = read_template(file, prefix_);
    text.pop_back();  // The line of its tag ends it.
    return &partials_.emplace_back(text);
  }

 private:
  std::string prefix_;
  mutable std::deque<mustache::data> partials_;
};

}  // namespace

std::string fill_template(const std::string& file, const Json& values, const std::string& prefix) {
  mustache::data data = data_of(values);
  data.set("always", true);
  Context context(data, prefix);
  mustache::mustache parsed(read_template(file, prefix));
  parsed.set_custom_escape([](const std::string& text) { return text; });
  std::string text = parsed.render(context);
  if (!parsed.is_valid()) throw std::logic_error(file + ": " + parsed.error_message());
  return text;
}

}  // namespace scanbench
