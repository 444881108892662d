#include "shader/opengl.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <optional>
#include <vector>

#include "shader/needs.h"

namespace scanbench {
namespace {

constexpr std::size_t kFirstFreeBinding = 100;  // Above any that OpenGL has.

// A global that the host supplies.
struct Resource {
  enum Kind { StorageBlock, UniformBlock, Image, Counter, Loose };  // The first four are also their descriptor sets.

  Kind kind = Loose;
  std::size_t first = 0;  // Tokens: its first qualifier, its type or block's name, and its semicolon.
  std::size_t type = 0;
  std::size_t end = 0;
  std::map<std::string_view, std::string> layout;
};

bool is_storage_qualifier(std::string_view word) {
  return is_among(word, {"uniform", "buffer", "readonly", "writeonly", "coherent", "volatile", "restrict", "const"});
}

void read_layout(const Rewriter& code, std::size_t opening, Resource& resource) {
  const std::vector<std::size_t> parts = code.separators(opening);
  for (std::size_t part = 0; part + 1 < parts.size(); ++part) {
    std::string& value = resource.layout[code[parts[part] + 1]];
    for (std::size_t i = parts[part] + 3; i < parts[part + 1]; ++i) value += code[i];
  }
}

std::optional<Resource> resource_at(const Rewriter& code, std::size_t first) {
  Resource resource{.first = first, .type = first};
  std::string_view storage;
  for (std::size_t& i = resource.type; code[i] == "layout" || is_storage_qualifier(code[i]); ++i) {
    if (is_among(code[i], {"uniform", "buffer"})) storage = code[i];
    if (code[i] != "layout") continue;
    read_layout(code, i + 1, resource);
    i = code.separators(i + 1).back();
  }
  const std::size_t name = resource.type + (is_among(code[resource.type], {"highp", "mediump", "lowp"}) ? 1 : 0);
  if (storage.empty() || !code.is_word(name) || resource.layout.contains("push_constant") ||
      resource.layout.contains("buffer_reference"))
    return std::nullopt;
  for (resource.end = name; resource.end < code.size() && code[resource.end] != ";";)
    resource.end = code.end_of(resource.end + 1);

  const auto mentions = [&](std::string_view part) { return code[name].substr(0, 8).find(part) < 2; };
  if (code[name + 1] == "{") resource.kind = storage == "buffer" ? Resource::StorageBlock : Resource::UniformBlock;
  if (code[name + 1] != "{" && (mentions("image") || mentions("sampler") || mentions("texture")))
    resource.kind = Resource::Image;
  if (code[name] == "atomic_uint") resource.kind = Resource::Counter;
  return resource;
}

std::vector<Resource> resources_of(const Rewriter& code) {
  std::vector<Resource> all;
  for (std::size_t i = 0; i < code.size(); ++i) {
    const bool starts = i == 0 || is_among(code[i - 1], {";", "}"}) || code.token(i - 1).kind == Token::Kind::Directive;
    if (!starts || code.depth(i) > 0) continue;
    if (const auto resource = resource_at(code, i)) all.push_back(*resource);
  }
  return all;
}

bool is_for_opengl(const std::vector<Resource>& all) {
  return std::ranges::any_of(all, [&](const Resource& one) {
    if (one.kind >= Resource::Counter || !one.layout.contains("binding")) return true;
    return one.layout.contains("shared") || one.layout.contains("packed") ||
           std::ranges::any_of(all, [&](const Resource& other) {
             return other.kind != one.kind && !one.layout.contains("set") && !other.layout.contains("set") &&
                    other.layout.contains("binding") && other.layout.at("binding") == one.layout.at("binding");
           });
  });
}

void drop(Rewriter& code, std::size_t first, std::size_t end) {
  for (std::size_t i = first; i < end; ++i) code.replace(i, "");
}

// Neighbours share a block, since a device has few. The plan gives every value, so initial ones are dropped.
void convert_loose(Rewriter& code, const std::vector<Resource>& all, std::size_t index) {
  const Resource& loose = all[index];
  const auto joins_next = [&](std::size_t i) {
    return i < all.size() - 1 && all[i].kind == all[i + 1].kind && all[i].end + 1 == all[i + 1].first;
  };
  drop(code, loose.first, loose.type);
  if (!joins_next(index - 1)) {
    code.replace(loose.first, fmt::format("layout(std140, set = 1, binding = {0}) uniform {1}{0} {{",
                                          kFirstFreeBinding + index, kLooseBlockPrefix));
  }
  for (std::size_t i = loose.type; i < loose.end; ++i) {
    if (code[i] == "=" && code.depth(i) == 0) drop(code, i, code.end_of(i));
  }
  if (!joins_next(index)) code.replace(loose.end, "; };");
}

// `offsets` has the next free one for each binding.
void convert_counter(Rewriter& code, Resource counter, std::map<std::string, std::string>& offsets) {
  const std::string& binding = counter.layout.try_emplace("binding", "0").first->second;
  std::string& offset = offsets.try_emplace(binding, "0").first->second;
  if (counter.layout.contains("offset")) offset = counter.layout.at("offset");
  const std::size_t type = counter.type + (code[counter.type] == "highp" ? 1 : 0);
  drop(code, counter.first, type + 1);
  if (type + 1 == counter.end) return code.replace(counter.end, "");  // It only sets the offset.
  code.replace(type, fmt::format("layout(std430, set = 3, binding = {}) coherent buffer scanbench_counters{} {{ "
                                 "layout(offset = {}) highp uint",
                                 binding, type, offset));
  code.replace(counter.end, "; };");
  const bool is_array = code[type + 2] == "[";
  offset += fmt::format(" + {}", 4 * (is_array ? std::strtoul(std::string(code[type + 3]).c_str(), nullptr, 0) : 1));
}

void convert_counter_call(Rewriter& code, std::size_t i) {
  // What the function becomes, and what takes the place of its closing bracket.
  static const std::map<std::string_view, std::pair<const char*, const char*>> calls{
      {"atomicCounter", {"atomicAdd", ", 0u)"}},
      {"atomicCounterIncrement", {"atomicAdd", ", 1u)"}},
      {"atomicCounterDecrement", {"(atomicAdd", ", ~0u) - 1u)"}},
      {"atomicCounterSubtract", {"atomicAdd", "))"}}};
  if (code[i] == "memoryBarrierAtomicCounter") code.replace(i, "memoryBarrierBuffer");
  if (!code[i].starts_with("atomicCounter") || code[i + 1] != "(") return;
  const std::string_view name = code[i].substr(0, code[i].find("ARB"));
  if (!calls.contains(name)) return code.replace(i, "atomic" + std::string(name.substr(name.find('r') + 1)));
  const std::vector<std::size_t> parts = code.separators(i + 1);
  code.replace(i, calls.at(name).first);
  if (parts.size() == 3) code.replace(parts[1], ", 0u - uint(");
  code.replace(parts.back(), calls.at(name).second);
}

void place_in_set(Rewriter& code, const Resource& resource, std::size_t index) {
  if (!resource.layout.contains("set"))
    code.insert_before(resource.first, fmt::format("layout(set = {}) ", static_cast<int>(resource.kind)));
  if (!resource.layout.contains("binding"))
    code.insert_before(resource.first, fmt::format("layout(binding = {}) ", kFirstFreeBinding + index));
  for (std::size_t i = resource.first; i < resource.type; ++i) {  // With these, OpenGL's driver chooses the layout.
    if (is_among(code[i], {"shared", "packed"}))
      code.replace(i, resource.kind == Resource::StorageBlock ? "std430" : "std140");
  }
}

}  // namespace

bool convert_from_opengl(Rewriter& code) {
  const std::vector<Resource> all = resources_of(code);
  if (!is_for_opengl(all)) return false;
  std::map<std::string, std::string> offsets;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (all[i].kind == Resource::Loose) convert_loose(code, all, i);
    if (all[i].kind == Resource::Counter) convert_counter(code, all[i], offsets);
    if (all[i].kind < Resource::Counter) place_in_set(code, all[i], i);
  }
  for (std::size_t i = 0; i < code.size() && !offsets.empty(); ++i) convert_counter_call(code, i);
  return true;
}

}  // namespace scanbench
