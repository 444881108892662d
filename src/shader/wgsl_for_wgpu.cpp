#include "shader/wgsl_for_wgpu.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>
#include <set>

#include "base/names.h"
#include "shader/wgsl_module.h"

namespace scanbench {
namespace {

class WgpuRewriter {
 public:
  explicit WgpuRewriter(const std::string& code) : code_(code), module_(code) {}

  // wgpu's compiler has subgroups, but refuses the directives that ask for them, and lacks one function.
  void respell() {
    const WgslWords words = module_.words();
    for (std::size_t i = 4; i < words.size(); ++i) {
      // It warns of a rule that it does not know, unless that seems to be another compiler's.
      if (words[i] == "subgroup_uniformity" && words[i - 4] == "diagnostic")
        replace(words[i], "browsers.subgroup_uniformity");
    }
    for (const WgslDeclaration& each : module_.declarations()) {
      if (!each.space.empty() && each.space[0] == "push_constant") replace(each.space[0], "immediate");
      if (each.keyword == "enable" || each.keyword == "requires") drop_subgroups(each);
    }
    if (std::ranges::count(words, "subgroupElect") > 0 && module_.find("subgroupElect") == nullptr)
      added_ += "fn subgroupElect() -> bool { return subgroupExclusiveAdd(1u) == 0u; }\n";
  }

  // WebGPU promises zeroed shared memory, and wgpu's C library turns that off. This does it as browsers do.
  void zero_shared_memory(const std::string& entry_name) {
    const WgslDeclaration* entry = module_.find(entry_name);
    if (entry == nullptr || !entry->attributes.contains("workgroup_size")) return;
    const auto open = std::ranges::find(entry->body, "{");
    if (open == entry->body.end()) return;
    const WgslModule::Uses uses = module_.uses_of(*entry);
    std::string statements;
    for (const WgslDeclaration& each : module_.declarations()) {
      if (!each.space.empty() && each.space[0] == "workgroup" && uses.names.contains(each.name))
        statements += zeroing(each.name, each.type, 0);
    }
    if (statements.empty() && for_first_invocation_.empty()) return;
    statements += fmt::format("if (scanbench_me == 0u) {{\n{}}}\n", for_first_invocation_);
    Names sizes;
    for (const WgslWords size : items_of(entry->attributes.at("workgroup_size")))
      sizes.push_back(fmt::format("u32({})", source_of(size)));
    added_ +=
        fmt::format("fn scanbench_zero(scanbench_me: u32) {{\nlet scanbench_all = {};\n{}workgroupBarrier();\n}}\n",
                    joined(sizes, " * "), statements);
    replace(*open, fmt::format("{{scanbench_zero({});", invocation_index(*entry)));
  }

  void hide_guard(const WgslLength& length) {
    const std::string_view code = code_;
    replace(code.substr(length.first, 0), "(");
    replace(code.substr(length.last, 1), fmt::format(") - {}u)", length.guard_elements));
  }

  [[nodiscard]] std::string text() const {
    std::string text = code_;
    for (const auto& [at, edit] : edits_) text.replace(at, edit.first, edit.second);
    return text + added_;
  }

 private:
  void replace(std::string_view old, std::string text) {
    text.append(static_cast<std::size_t>(std::ranges::count(old, '\n')), '\n');
    edits_[static_cast<std::size_t>(old.data() - code_.data())] = {old.size(), std::move(text)};
  }

  void drop_subgroups(const WgslDeclaration& directive) {
    const auto is_dropped = [](std::string_view name) { return name.starts_with("subgroup"); };
    if (std::ranges::none_of(directive.body, is_dropped)) return;
    Names others;
    for (const std::string_view name : directive.body) {
      if (name != "," && !is_dropped(name)) others.emplace_back(name);
    }
    replace(source_of(directive.all), others.empty() ? "" : fmt::format("{} {};", directive.keyword, joined(others)));
  }

  // An entry point may take each built-in value only once.
  std::string invocation_index(const WgslDeclaration& entry) {
    const auto is_index = [](const WgslDeclaration& each) {
      return each.attributes.contains("builtin") &&
             source_of(each.attributes.at("builtin")) == "local_invocation_index";
    };
    for (const WgslDeclaration& parameter : parameters_of(entry)) {
      if (is_index(parameter)) return parameter.name;
      const WgslDeclaration* type = module_.find_struct(source_of(parameter.type));
      for (const WgslDeclaration& member : type != nullptr ? members_of(*type) : std::vector<WgslDeclaration>()) {
        if (is_index(member)) return parameter.name + '.' + member.name;
      }
    }
    replace(entry.body[0], "(@builtin(local_invocation_index) scanbench_me: u32,");
    return "scanbench_me";
  }

  std::string zeroing(const std::string& place, WgslWords type, int loops) {
    if (type.empty()) return {};
    if (const WgslDeclaration* named = module_.find(type[0])) return zeroing_of_named(place, *named, loops);
    const std::vector<WgslWords> arguments =
        type.size() > 3 ? items_of(type.subspan(2, type.size() - 3)) : std::vector<WgslWords>();
    if (type[0] == "array" && arguments.size() == 2) return zeroing_of_array(place, arguments, loops);
    std::string store = type[0] == "atomic" ? fmt::format("atomicStore(&{}, 0);\n", place)
                                            : fmt::format("{} = {}();\n", place, source_of(type));
    if (loops > 0) return store;
    for_first_invocation_ += store;
    return {};
  }

  // The invocations share out the outermost array. As in Chrome, one that has no more elements than they takes no loop.
  std::string zeroing_of_array(const std::string& place, const std::vector<WgslWords>& arguments, int loops) {
    const std::string at = fmt::format("scanbench_{}", loops);
    const std::string length = fmt::format("u32({})", source_of(arguments[1]));
    const std::string body = zeroing(fmt::format("{}[{}]", place, at), arguments[0], loops + 1);
    if (loops > 0) return fmt::format("for (var {0} = 0u; {0} < {1}; {0}++) {{\n{2}}}\n", at, length, body);
    return fmt::format(
        "if ({1} > scanbench_all) {{ for (var {0} = scanbench_me; {0} < {1}; {0} += scanbench_all) {{\n{2}}} }}\n"
        "else if (scanbench_me < {1}) {{ let {0} = scanbench_me;\n{2}}}\n",
        at, length, body);
  }

  std::string zeroing_of_named(const std::string& place, const WgslDeclaration& type, int loops) {
    if (!inside_.insert(&type).second) return {};  // It contains itself, which the compiler will refuse.
    std::string statements;
    if (type.keyword != "struct") statements = zeroing(place, type.body, loops);
    for (const WgslDeclaration& member : type.keyword == "struct" ? members_of(type) : std::vector<WgslDeclaration>())
      statements += zeroing(place + '.' + member.name, member.type, loops);
    inside_.erase(&type);
    return statements;
  }

  const std::string& code_;
  WgslModule module_;
  std::map<std::size_t, std::pair<std::size_t, std::string>, std::greater<>>
      edits_;  // By place: a length, and new text.
  std::string added_;
  std::string for_first_invocation_;  // The zeroing of what lies in no array.
  std::set<const WgslDeclaration*> inside_;
};

}  // namespace

std::string for_wgpu(const std::string& code, const std::string& entry, const std::vector<WgslLength>& guarded) {
  WgpuRewriter rewriter(code);
  rewriter.respell();
  rewriter.zero_shared_memory(entry);
  for (const WgslLength& length : guarded) rewriter.hide_guard(length);
  return rewriter.text();
}

}  // namespace scanbench
