#include "kernel/operator_folder.h"

#include <algorithm>
#include <bit>
#include <regex>

#include "base/error.h"
#include "base/hash.h"
#include "kernel/lexer.h"
#include "kernel/sources.h"
#include "problem/custom_operator.h"

namespace scanbench {
namespace {

constexpr std::size_t kMostComponents = 64;
constexpr std::size_t kLongestStruct = 2000;

void add_components(const std::string& place, Type type, std::vector<std::size_t> sizes, CustomOperator& own) {
  if (own.components.size() == kMostComponents)
    throw usage_error("struct Element has more than {} bytes", 4 * kMostComponents);
  if (sizes.empty()) return own.components.push_back({place, type});
  const std::size_t size = sizes.front();
  sizes.erase(sizes.begin());
  for (std::size_t i = 0; i < size; ++i) add_components(fmt::format("{}[{}]", place, i), type, sizes, own);
}

// Such as "vec3 a, b[2]".
void add_fields(const std::string& declaration, CustomOperator& own) {
  static const std::regex kTypeAndNames(R"((uint|int|float|[ui]?vec([234])|mat([234]))\s+([^]+))");
  static const std::regex kName(R"(\s*([A-Za-z_]\w*)\s*(?:\[\s*([1-9]\d{0,3})\s*\])?\s*)");
  const auto refusal = usage_error(
      R"(struct Element has "{}"; a field must be a uint, int or float, a vector or square matrix, or an array of )"
      "those whose length is a number",
      declaration);
  std::smatch kind;
  if (!std::regex_match(declaration, kind, kTypeAndNames)) throw Error(refusal);
  const Type type = declaration[0] == 'u' ? Type::U32 : declaration[0] == 'i' ? Type::I32 : Type::F32;
  for (const std::string& item : split(kind.str(4), ',')) {
    std::smatch name;
    if (!std::regex_match(item, name, kName)) throw Error(refusal);
    std::vector<std::size_t> sizes;
    own.fields += name.str(1) + (type == Type::U32 ? " I4" : type == Type::I32 ? " i4" : " f");
    for (const auto& size : {name[2], kind[2], kind[3], kind[3]}) {
      if (size.matched) own.fields += fmt::format(" {}", sizes.emplace_back(std::stoul(size)));
    }
    own.fields += '\n';
    add_components(name.str(1), type, sizes, own);
  }
}

void read_element(const std::string& code, CustomOperator& own) {
  std::smatch start;
  if (!std::regex_search(code, start, std::regex(R"(\bstruct\s{1,99}Element\s{0,99}\{)")))
    throw usage_error("it must declare struct Element");
  const std::string rest = start.suffix().str().substr(0, kLongestStruct);
  for (const std::string& declaration : split(rest.substr(0, rest.find('}')), ';')) {
    if (!trimmed(declaration).empty()) add_fields(trimmed(declaration), own);
  }
  if (own.components.empty()) throw usage_error("struct Element has no fields");
  const auto words = static_cast<std::uint32_t>(own.components.size());
  own.bytes = 4 * (words <= 4 ? std::bit_ceil(words) : (words + 3) / 4 * 4);
}

}  // namespace

CustomOperator load_operator(const std::filesystem::path& folder) {
  CustomOperator own{.name = kernel_name(folder), .folder = folder.string()};
  const auto is_plain = [](unsigned char letter) { return letter > ' ' && letter != ':' && letter != 0x7F; };
  if (!std::ranges::all_of(own.name, is_plain))
    throw usage_error(R"("{}" becomes part of each case's name, so it can have no space or colon)", own.name);
  const std::filesystem::path shader = folder / "operator.glsl";
  const std::string code = without_comments(read_source(shader));
  in_context(shader.string(), [&] { read_element(code, own); });
  own.lua = read_source(folder / "operator.lua");
  check_laws(own);
  std::string sources = own.lua;
  for (const auto& file : with_includes(shader)) sources += read_source(file);
  own.hash = hash_text(sources);
  return own;
}

}  // namespace scanbench
