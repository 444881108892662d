#include "shader/wgsl.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <tuple>

#include "device/guards.h"
#include "problem/failure.h"
#include "shader/wgsl_layout.h"

namespace scanbench {
namespace {

WgslMacros macros_of(const Shader& shader, const Params& params) {
  WgslMacros macros = shader.defines;
  for (const auto& [name, value] : params) macros.emplace(name, std::to_string(value));
  return macros;
}

Names compute_entries(const WgslModule& module) {
  Names entries;
  for (const WgslDeclaration& each : module.declarations()) {
    if (each.keyword == "fn" && each.attributes.contains("compute")) entries.push_back(each.name);
  }
  return entries;
}

double override_value(const std::string& name, const std::string& text) {
  if (text == "true" || text == "false") return text == "true" ? 1 : 0;
  char* end = nullptr;
  const double value = std::strtod(text.c_str(), &end);
  static const Names suffixes{"", "u", "i", "f", "h"};
  if (end != text.c_str() && std::isfinite(value) && std::ranges::count(suffixes, end) > 0) return value;
  throw Failure(Status::CompileError, R"(the override "{}" takes a number, true or false, and is given "{}")", name,
                text);
}

class WgslReader {
 public:
  WgslReader(WgslShader& read, const Shader& shader, const WgslMacros& macros)
      : read_(read), module_(read.source.code), layout_(module_, set_overrides(shader, macros)) {
    read.needs.entry = choose_entry(compute_entries(module_), shader.entry);
    const WgslDeclaration& entry = *module_.find(read.needs.entry);
    uses_ = module_.uses_of(entry);
    read_workgroup(entry);
    for (const WgslDeclaration& each : module_.declarations()) add(each);
    std::ranges::sort(read.needs.bindings, {},
                      [](const Binding& each) { return std::tuple(each.set, each.number, !each.used, each.names); });
    // Entry points may give one number to different variables, and a list has one place for it.
    const auto are_twins = [](const Binding& a, const Binding& b) { return a.set == b.set && a.number == b.number; };
    auto& bindings = read.needs.bindings;
    bindings.erase(std::unique(bindings.begin(), bindings.end(), are_twins), bindings.end());
    read.lengths = lengths();
    read.has_unknown_size = layout_.met_unknown_length || read.needs.invocations == 0;
    const auto is_of_subgroups = [&](std::string_view name) {
      return module_.find(name) == nullptr &&
             (name.starts_with("subgroup") || name.starts_with("quad") || name == "num_subgroups");
    };
    if (std::ranges::any_of(uses_.names, is_of_subgroups)) read.needs.features.insert("subgroups");
  }

 private:
  // A macro sets the override of its name. Returns the values by name.
  std::map<std::string, double> set_overrides(const Shader& shader, const WgslMacros& macros) {
    std::map<std::string, double> values;
    std::map<std::string, Number> left = shader.constants;
    Names known;
    for (const WgslDeclaration& each : module_.declarations()) {
      if (each.keyword != "override") continue;
      known.push_back(each.name);
      const auto id =
          each.attributes.contains("id") ? WgslLayout(module_, {}).value_of(each.attributes.at("id")) : std::nullopt;
      const std::string key = id ? std::to_string(*id) : each.name;
      if (macros.contains(each.name)) values[each.name] = override_value(each.name, macros.at(each.name));
      for (const std::string& name : {each.name, key}) {
        if (const auto given = left.extract(name))
          values[each.name] = std::visit([](auto number) { return static_cast<double>(number); }, given.mapped());
      }
      if (values.contains(each.name)) read_.constants[key] = values[each.name];
    }
    if (left.empty()) return values;
    throw Failure(Status::CompileError, R"(it has no override "{}"; it declares {})", left.begin()->first,
                  known.empty() ? "none" : joined(known));
  }

  void read_workgroup(const WgslDeclaration& entry) {
    const auto found = entry.attributes.find("workgroup_size");
    const std::vector<WgslWords> sizes = items_of(found != entry.attributes.end() ? found->second : WgslWords());
    auto& workgroup = read_.needs.workgroup;
    for (std::size_t axis = 0; axis < std::min(sizes.size(), workgroup.size()); ++axis)
      workgroup.at(axis) =
          static_cast<std::uint64_t>(std::clamp<std::int64_t>(layout_.value_of(sizes[axis]).value_or(0), 0, 1 << 20));
    read_.needs.invocations = workgroup[0] * workgroup[1] * workgroup[2];
  }

  void add(const WgslDeclaration& declared) {
    const bool is_used = uses_.names.contains(declared.name);
    if (declared.keyword == "enable") {
      if (std::ranges::count(declared.body, "f16") > 0) read_.needs.features.insert("shader-f16");
      if (std::ranges::count(declared.body, "subgroups") > 0) read_.needs.features.insert("subgroups");
    } else if (declared.keyword == "override" && is_used) {
      read_.overrides.push_back({declared.name, std::string(source_of(declared.body))});
    } else if (declared.attributes.contains("binding")) {
      read_.needs.bindings.push_back(binding_of(declared, is_used));
    } else if (declared.keyword == "var" && is_used && !declared.space.empty()) {
      if (declared.space[0] == "workgroup")
        read_.needs.shared_bytes += divide_up(layout_.type_of(declared.type).member.bytes, 16) * 16;
      if (declared.space[0] == "immediate" || declared.space[0] == "push_constant")
        read_.needs.push = block_of(declared);
    }
  }

  std::vector<WgslLength> lengths() {
    std::vector<WgslLength> all;
    for (const auto& [name, source] : uses_.length_calls) {
      const WgslDeclaration* variable = module_.find(name);
      const std::uint64_t stride = variable != nullptr ? layout_.type_of(variable->type).open_stride : 0;
      if (stride == 0 || kGuardBytes % stride != 0) return {};
      const auto first = static_cast<std::size_t>(source.data() - read_.source.code.data());
      all.push_back({first, first + source.size() - 1, kGuardBytes / stride});
    }
    return all;
  }

  // A variable that is no struct is a block of one member.
  Member block_of(const WgslDeclaration& variable) {
    Member member = layout_.type_of(variable.type).member;
    if (member.kind == Member::Kind::Group) return member;
    member.name = variable.name;
    return {.bytes = member.bytes, .parts = {member}};
  }

  std::uint32_t number_in(const WgslDeclaration& variable, std::string_view attribute) {
    const auto found = variable.attributes.find(attribute);
    const auto value = layout_.value_of(found != variable.attributes.end() ? found->second : WgslWords());
    if (!value)
      throw Failure(Status::CompileError, R"(the @{} of "{}" must be plain integer arithmetic)", attribute,
                    variable.name);
    return static_cast<std::uint32_t>(*value);
  }

  Binding binding_of(const WgslDeclaration& variable, bool is_used) {
    Binding binding{
        number_in(variable, "group"), number_in(variable, "binding"), Binding::Kind::Other, {variable.name}};
    binding.used = is_used;
    binding.asks_length = uses_.measured.contains(variable.name);
    if (variable.space.empty()) return binding;  // A texture or a sampler.
    const bool is_uniform = variable.space[0] == "uniform";
    const bool is_read_only = std::ranges::count(variable.space, "read_write") == 0;
    const WgslLayout::Type type = layout_.type_of(variable.type);
    binding.kind = is_uniform ? Binding::Kind::Uniform : Binding::Kind::Storage;
    binding.least_bytes = type.open_stride > 0 ? 0 : type.member.bytes;
    if (is_uniform || (is_read_only && !type.has_array)) binding.block = block_of(variable);
    read_.access[variable.name] = {!is_read_only, type.member.bytes};
    return binding;
  }

  WgslShader& read_;
  WgslModule module_;
  WgslLayout layout_;
  WgslModule::Uses uses_;
};

}  // namespace

WgslSource wgsl_source(const SourcePlaces& places, const Shader& shader, const Params& params) {
  return join_wgsl(places, shader, macros_of(shader, params));
}

WgslShader read_wgsl(const SourcePlaces& places, const Shader& shader, const Params& params) {
  WgslShader read{wgsl_source(places, shader, params)};
  about_file(shown_name(places.folder, shader.name),
             [&] { const WgslReader reader(read, shader, macros_of(shader, params)); });
  return read;
}

Names wgsl_entries(const SourcePlaces& places, const Shader& shader) {
  const WgslSource source = wgsl_source(places, shader, {});
  return compute_entries(WgslModule(source.code));
}

}  // namespace scanbench
