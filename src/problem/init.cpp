#include "problem/init.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>
#include <optional>
#include <string_view>

#include "base/error.h"
#include "base/numbers.h"
#include "problem/component.h"

namespace scanbench {
namespace {

// A double cannot hold every 64-bit integer.
struct Whole {
  bool is_negative;
  std::uint64_t magnitude;
};

std::optional<Whole> read_whole(std::string_view text) {
  const bool is_negative = text.starts_with('-');
  if (is_negative) text.remove_prefix(1);
  const bool is_hex = text.starts_with("0x");
  if (is_hex) text.remove_prefix(2);
  std::uint64_t magnitude = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), magnitude, is_hex ? 16 : 10);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return Whole{is_negative, magnitude};
}

double read_real(const std::string& text) {
  const auto value = as_real(text);
  if (!value || std::isnan(*value)) {
    throw usage_error(R"("{}" is not a number; write it like 5, -0.5, 1e9, 0xff or -inf, and components like 1:0)",
                      text);
  }
  return *value;
}

std::string canonical_component(std::string text) {
  if (text.starts_with('+')) text.erase(0, 1);
  if (const auto whole = read_whole(text)) return fmt::format("{}{}", whole->is_negative ? "-" : "", whole->magnitude);
  const double value = read_real(text);
  const bool is_whole = std::abs(value) <= 0x1p53 && value == std::trunc(value);
  return is_whole ? fmt::format("{:.0f}", value) : fmt::format("{}", value);
}

Bits integer_bits(const Component& component, const std::string& text, Type type) {
  const std::uint64_t highest = component.is_signed ? component.mask / 2 : component.mask;
  const std::uint64_t lowest = component.is_signed ? highest + 1 : 0;
  const auto whole = read_whole(text);
  if (!whole || whole->magnitude > (whole->is_negative ? lowest : highest)) {
    throw usage_error("--init {} does not fit {}, which holds whole numbers from {}{} to {}", text, name_of(type),
                      component.is_signed ? "-" : "", lowest, highest);
  }
  return whole->is_negative ? component.negated(whole->magnitude) : whole->magnitude;
}

Bits real_bits(const Component& component, const std::string& text, Type type) {
  const double value = read_real(text);
  const Bits magnitude = component.of_real(std::abs(value));
  if (std::isfinite(value) && magnitude == component.of_real(HUGE_VAL)) {
    throw usage_error("--init {} is too large for {}", text, name_of(type));
  }
  if (value != 0 && magnitude == 0) throw usage_error("--init {} is too small for {}", text, name_of(type));
  return component.of_real(value);
}

}  // namespace

std::string canonical_init(const std::string& text) {
  Names components = split(folded(text), ':');
  for (auto& component : components) component = canonical_component(component);
  return joined(components, ":");
}

std::vector<std::byte> init_element(const Problem& problem) {
  if (problem.init.empty()) return {};
  if (problem.element().converts()) return init_element(widened(problem));
  const Names texts = split(problem.init, ':');
  const bool is_own = problem.is_custom();
  const std::size_t components = is_own ? problem.custom.components.size() : info(problem.type).lanes;
  if (info(problem.op).domain == Domain::Maps && texts.size() != components) {
    throw usage_error("--init {} must be a:b under {}; 0:h starts the recurrence from h", problem.init,
                      name_of(problem.op));
  }
  if (texts.size() != 1 && texts.size() != components) {
    throw usage_error("--init {} has {} components, and {} has {}", problem.init, texts.size(), problem.type_name(),
                      components);
  }
  std::vector<std::byte> element(problem.input_bytes());
  for (std::uint32_t index = 0; index < components; ++index) {
    const Component component =
        is_own ? Component({problem.custom.components[index].type}, 0) : Component(problem, index);
    const Bits bits =
        (component.is_float ? real_bits : integer_bits)(component, texts[index % texts.size()], component.type);
    std::memcpy(&element[index * component.width / 8], &bits, component.width / 8);
  }
  return element;
}

bool init_is_exact(const Problem& problem) {
  return problem.init.empty() || std::ranges::all_of(split(problem.init, ':'), [](const std::string& text) {
           const auto whole = read_whole(text);
           return whole && whole->magnitude <= 256;
         });
}

}  // namespace scanbench
