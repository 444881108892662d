#include "shader/wgsl_layout.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "plan/plan.h"

namespace scanbench {
namespace {

constexpr std::int64_t kLargestValue = std::int64_t{1} << 32;
constexpr std::uint64_t kMostListedBytes = 65536;  // The largest block whose values a plan can give.
constexpr std::size_t kMostExpressionWords = 1000;

std::optional<std::int64_t> in_range(double value) {
  return std::abs(value) <= kLargestValue ? std::optional(static_cast<std::int64_t>(value)) : std::nullopt;
}

int precedence_of(std::string_view sign) {
  if (sign == "*" || sign == "/" || sign == "%") return 4;
  if (sign == "+" || sign == "-") return 3;
  if (sign == "<<" || sign == ">") return 2;  // A shift to the right comes as two words.
  return sign == "&" || sign == "|" || sign == "^" ? 1 : 0;
}

std::optional<std::int64_t> apply(char sign, std::int64_t a, std::int64_t b) {
  if (((sign == '/' || sign == '%') && b == 0) || ((sign == '<' || sign == '>') && (b < 0 || b > 31)))
    return std::nullopt;
  switch (sign) {
    case '*':
      return in_range(static_cast<double>(a) * static_cast<double>(b));
    case '/':
      return a / b;
    case '%':
      return a % b;
    case '+':
      return a + b;
    case '-':
      return a - b;
    case '<':
      return in_range(std::ldexp(static_cast<double>(a), static_cast<int>(b)));
    case '>':
      return a >> b;
    case '&':
      return a & b;
    case '|':
      return a | b;
    default:
      return a ^ b;
  }
}

std::uint64_t aligned_to(std::uint64_t value, std::uint64_t multiple) { return divide_up(value, multiple) * multiple; }

void move_by(Member& member, std::uint64_t offset) {
  member.offset += offset;
  for (Member& part : member.parts) move_by(part, offset);
}

using Layout = WgslLayout::Type;

Layout scalar_type(std::string_view name) {
  static const Names scalars{"bool", "u32", "i32", "f32", "f16", "u64", "i64", "f64"};
  if (std::ranges::count(scalars, name) == 0) return {};
  const std::uint64_t bytes = name.ends_with("16") ? 2 : name.ends_with("64") ? 8 : 4;
  const auto kind = name[0] == 'f'   ? Member::Kind::Float
                    : name[0] == 'i' ? Member::Kind::Signed
                                     : Member::Kind::Unsigned;
  return {{.kind = kind, .bytes = bytes}, bytes};
}

Layout repeated(const Layout& item, std::uint64_t count) {
  const std::uint64_t stride = aligned_to(item.member.bytes, item.alignment);
  Layout all{{.bytes = std::min<std::uint64_t>(stride, kLargestValue - 1) * count}, item.alignment, item.has_array};
  for (std::uint64_t i = 0; i < count && stride > 0 && all.member.bytes <= kMostListedBytes; ++i)
    move_by(all.member.parts.emplace_back(item.member), i * stride);
  return all;
}

Layout vector_type(const Layout& component, char count) {
  Layout vector = repeated(component, static_cast<std::uint64_t>(count - '0'));
  vector.alignment *= count == '2' ? 2 : 4;
  for (std::size_t i = 0; i < vector.member.parts.size(); ++i) vector.member.parts[i].name = "xyzw"[i];
  return vector;
}

// The letter that ends vec4u or mat2x2f.
Layout component_of(char letter) { return scalar_type(letter == 'h' ? "f16" : std::string(1, letter) + "32"); }

bool is_width(std::string_view name, std::size_t at) { return at < name.size() && name[at] >= '2' && name[at] <= '4'; }

}  // namespace

WgslLayout::WgslLayout(const WgslModule& module, const std::map<std::string, double>& overrides) : module_(module) {
  for (const auto& [name, value] : overrides) values_[name] = in_range(value);
}

WgslLayout::Value WgslLayout::value_of(WgslWords expression) {
  if (expression.size() > kMostExpressionWords) return std::nullopt;
  const Value value = take_binary(expression, 1);
  return expression.empty() ? value : std::nullopt;
}

WgslLayout::Value WgslLayout::take_binary(WgslWords& rest, int least_precedence) {
  Value left = take_operand(rest);
  while (left && rest.size() > 1 && precedence_of(rest[0]) >= least_precedence) {
    const std::string_view sign = rest[0];
    if (sign == ">" && rest[1] != ">") return std::nullopt;
    rest = rest.subspan(sign == ">" ? 2 : 1);
    const Value right = take_binary(rest, precedence_of(sign) + 1);
    left = right ? apply(sign[0], *left, *right) : std::nullopt;
  }
  return left;
}

WgslLayout::Value WgslLayout::take_operand(WgslWords& rest) {
  if (rest.empty()) return std::nullopt;
  const std::string word(rest[0]);
  if (word != "(") rest = rest.subspan(1);
  if (word == "-") {
    const Value value = take_operand(rest);
    return value ? Value(-*value) : std::nullopt;
  }
  if (!rest.empty() && rest[0] == "(") {
    std::size_t end = 1;
    for (int depth = 1; end < rest.size(); ++end) {
      depth += rest[end] == "(" ? 1 : rest[end] == ")" ? -1 : 0;
      if (depth == 0) break;
    }
    const WgslWords inside = rest.subspan(1, end - 1);
    rest = rest.subspan(std::min(end + 1, rest.size()));
    return call(word, inside);
  }
  if (word[0] < '0' || word[0] > '9') return named_value(word);
  char* suffix = nullptr;
  const Value value = in_range(static_cast<double>(std::strtoll(word.c_str(), &suffix, 0)));
  return *suffix == '\0' || *suffix == 'u' || *suffix == 'i' ? value : std::nullopt;
}

WgslLayout::Value WgslLayout::call(std::string_view function, WgslWords arguments) {
  std::vector<std::int64_t> values;
  for (const WgslWords argument : items_of(arguments)) {
    const Value value = value_of(argument);
    if (!value) return std::nullopt;
    values.push_back(*value);
  }
  if (values.size() == 1 && (function == "(" || function == "u32" || function == "i32")) return values[0];
  if (values.size() == 2 && function == "min") return std::min(values[0], values[1]);
  return values.size() == 2 && function == "max" ? Value(std::max(values[0], values[1])) : std::nullopt;
}

WgslLayout::Value WgslLayout::named_value(const std::string& name) {
  const WgslDeclaration* declared = module_.find(name);
  if (values_.try_emplace(name).second && declared != nullptr) values_[name] = value_of(declared->body);
  return values_[name];
}

WgslLayout::Type WgslLayout::type_of(WgslWords words) {
  if (words.empty() || words.size() > kMostExpressionWords) return {};
  const std::string_view name = words[0];
  if (const WgslDeclaration* declared = module_.find(name)) return named_type(*declared);
  const std::vector<WgslWords> arguments =
      words.size() > 3 ? items_of(words.subspan(2, words.size() - 3)) : std::vector<WgslWords>();
  Type inner = arguments.empty() ? component_of(name.back()) : type_of(arguments[0]);
  if (name == "atomic") return inner;
  if (name.starts_with("vec") && is_width(name, 3)) return vector_type(inner, name[3]);
  if (name.starts_with("mat") && is_width(name, 3) && is_width(name, 5))
    return repeated(vector_type(inner, name[5]), static_cast<std::uint64_t>(name[3] - '0'));
  if (name != "array") return scalar_type(name);
  inner.has_array = true;
  const std::int64_t count = arguments.size() > 1 ? value_of(arguments[1]).value_or(0) : 1;
  met_unknown_length = met_unknown_length || count == 0;
  Type array = repeated(inner, static_cast<std::uint64_t>(std::clamp<std::int64_t>(count, 0, kLargestValue)));
  if (arguments.size() < 2) array.open_stride = array.member.bytes;
  return array;
}

WgslLayout::Type WgslLayout::named_type(const WgslDeclaration& declared) {
  if (types_.try_emplace(declared.name).second)
    types_[declared.name] = declared.keyword == "struct" ? struct_type(declared) : type_of(declared.body);
  return types_[declared.name];
}

WgslLayout::Type WgslLayout::struct_type(const WgslDeclaration& structure) {
  Type whole;
  std::uint64_t end = 0;
  for (const WgslDeclaration& member : members_of(structure)) {
    Type type = type_of(member.type);
    const auto stated = [&](std::string_view attribute, std::uint64_t otherwise) {
      const Value value =
          member.attributes.contains(attribute) ? value_of(member.attributes.at(attribute)) : std::nullopt;
      return value && *value > 0 ? static_cast<std::uint64_t>(*value) : otherwise;
    };
    const std::uint64_t alignment = stated("align", type.alignment);
    const std::uint64_t offset = aligned_to(end, alignment);
    end = offset + std::max(stated("size", 0), type.member.bytes);
    whole.alignment = std::max(whole.alignment, alignment);
    whole.has_array = whole.has_array || type.has_array;
    whole.open_stride = type.open_stride;
    type.member.name = member.name;
    if (end <= kMostListedBytes) move_by(whole.member.parts.emplace_back(std::move(type.member)), offset);
  }
  whole.member.bytes = aligned_to(end, whole.alignment);
  return whole;
}

}  // namespace scanbench
