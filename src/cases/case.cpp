#include "cases/case.h"

#include <algorithm>
#include <filesystem>

#include "base/error.h"
#include "base/numbers.h"
#include "kernel/operator_folder.h"
#include "problem/init.h"

namespace scanbench {
namespace {

template <typename Enum>
Enum value_named(const std::string& text, const std::string& key) {
  if constexpr (std::is_same_v<Enum, Type>) return type_named(text);
  return static_cast<Enum>(choose_name(text, names_of(Enum{}), key));
}

// What `all` leaves out: select is no scan of the same data, and these types have no output of their own type.
bool is_asked_for_by_name(const std::string& name) {
  const auto type = find_name(name, names_of(Type{}));
  return type ? is_input_only(static_cast<Type>(*type)) : name == name_of(Mode::Select);
}

// An axis over an enumeration. `field` gives the place of its value in a Case, constant or not.
template <typename Field>
Axis named_axis(const std::string& key, Field field, const std::string& note = "") {
  using Enum = std::remove_cvref_t<decltype(field(std::declval<Case&>()))>;
  Axis axis{key};
  axis.get = [=](const Case& id) { return name_of(field(id)); };
  axis.set = [=](Case& id, const std::string& text) { field(id) = value_named<Enum>(text, key); };
  axis.read = [=](const std::string& text) {
    Names values;
    for (const auto& item : split(text, ',')) {
      Names named = folded(item) == "all" ? names_of(Enum{}) : Names{name_of(value_named<Enum>(item, key))};
      if (folded(item) == "all") std::erase_if(named, is_asked_for_by_name);
      values.insert(values.end(), named.begin(), named.end());
    }
    return values;
  };
  axis.choices = names_of(Enum{});
  axis.value_name = macro_name(key);
  axis.help = fmt::format("{}, or all (default {}{})", joined(axis.choices), axis.get(Case()), note);
  axis.choices.emplace_back("all");
  return axis;
}

template <typename Field>
Axis number_axis(const std::string& key, Field field, std::vector<std::uint64_t> (*parse)(std::string_view),
                 const char* value_name, const char* help) {
  using Number = std::remove_cvref_t<decltype(field(std::declval<Case&>()))>;
  Axis axis{.key = key, .is_number = true, .value_name = value_name, .help = help};
  axis.get = [=](const Case& id) { return std::to_string(field(id)); };
  axis.set = [=](Case& id, const std::string& text) {
    field(id) = static_cast<Number>(parse_integer(text, 0, kMaxSize));
  };
  axis.read = [=](const std::string& text) {
    Names values;
    for (const std::uint64_t value : parse(text)) values.push_back(std::to_string(value));
    return values;
  };
  return axis;
}

// An axis whose values are more than a name or a number. A value is whatever `get` makes of what `set` took.
Axis text_axis(const std::string& key, const decltype(Axis::get)& get, const decltype(Axis::set)& set,
               const char* value_name, const char* help, const Names& choices = {}) {
  Axis axis{.key = key, .get = get, .set = set, .value_name = value_name, .help = help, .choices = choices};
  axis.read = [=](const std::string& text) {
    Names values;
    for (const auto& item : split(text, ',')) {
      Case id;
      set(id, item);
      values.push_back(get(id));
    }
    return values;
  };
  return axis;
}

std::string get_segments(const Case& id) { return id.problem.segments.name(); }

void set_segments(Case& id, const std::string& text) { id.problem.segments = parse_segments(text); }

std::string get_out_type(const Case& id) { return id.problem.out_type ? name_of(*id.problem.out_type) : "default"; }

void set_out_type(Case& id, const std::string& text) {
  id.problem.out_type = folded(text) == "default" ? std::nullopt : std::optional(type_named(text));
}

std::string get_keep(const Case& id) { return fmt::format("{:g}%", 100 * id.problem.keep); }
void set_keep(Case& id, const std::string& text) { id.problem.keep = parse_percentage(text, 100); }

std::string get_init(const Case& id) { return id.problem.init.empty() ? "identity" : id.problem.init; }

// Whether the type can hold it is known only once the axes meet.
void set_init(Case& id, const std::string& text) {
  id.problem.init = folded(text) == "identity" ? "" : canonical_init(text);
}

// An operator folder brings its own type, named for its size, as in own64. Result files know it by its name alone.
Axis with_custom_types(Axis axis) {
  axis.get = [](const Case& id) { return id.problem.type_name(); };
  axis.set = [set = axis.set](Case& id, const std::string& text) {
    if (!text.starts_with("own")) return set(id, text);
    id.problem.custom.bytes = static_cast<std::uint32_t>(parse_integer(text.substr(3), 4, 256));
  };
  return axis;
}

const CustomOperator& operator_in(const std::string& folder) {
  static std::map<std::string, CustomOperator> known;
  return known.contains(folder) ? known[folder] : known[folder] = load_operator(folder);
}

Axis with_operator_folders(Axis axis) {
  axis.get = [](const Case& id) { return id.problem.op_name(); };
  axis.set = [set = axis.set](Case& id, const std::string& text) {
    Problem& problem = id.problem;
    if (!names_folder(text) && problem.custom.bytes == 0) return set(id, text);
    problem.type = Type::Custom;
    problem.op = Op::Custom;
    problem.custom = names_folder(text) ? operator_in(text) : CustomOperator{problem.custom.bytes, text};
  };
  axis.read = [read = axis.read](const std::string& text) {
    if (names_folder(text)) return Names{operator_in(text).folder};
    return read(text);
  };
  axis.help += "; or an operator's folder";
  return axis;
}

Axis in_every_name(Axis axis) {
  axis.in_every_name = true;
  return axis;
}

Axis for_shaders(Axis axis) {
  axis.kind = Axis::Shader;
  return axis;
}

template <std::uint64_t kHighest>
std::vector<std::uint64_t> parse_counts(std::string_view text) {
  std::vector<std::uint64_t> counts;
  for (const auto& item : split(text, ',')) counts.push_back(parse_integer(item, 1, kHighest));
  return counts;
}

}  // namespace

bool names_folder(const std::string& text) { return std::filesystem::path(text).has_parent_path(); }

#define FIELD(member) ([](auto& id) -> auto& { return id.member; })

const std::vector<Axis>& axes() {
  static const std::vector<Axis> table{
      in_every_name(with_custom_types(named_axis("type", FIELD(problem.type)))),
      in_every_name(with_operator_folders(named_axis("op", FIELD(problem.op)))),
      in_every_name(named_axis("mode", FIELD(problem.mode))),
      in_every_name(named_axis("cache", FIELD(cache), ", which evicts the caches before each scan; verify: warm")),
      in_every_name(
          number_axis("n", FIELD(problem.n), parse_sizes, "SIZE",
                      "Elements: 1e8, 64Ki, 2^20+1, 2^10..2^28, 1k..1M:x10 (default 2^24; verify: edge-case sizes)")),
      for_shaders(named_axis("bindings", FIELD(bindings), "; export: descriptors")),
      named_axis("direction", FIELD(problem.direction)),
      text_axis("init", get_init, set_init, "VALUE",
                "What precedes each segment's first element: 5, or components as in 1:0 (default identity)"),
      {.key = "input", .get = &Case::input, .set = [](Case& id, const std::string& text) { id.input = text; }},
      text_axis("keep", get_keep, set_keep, "PERCENT",
                "For select: the share of generated elements that are not zero (default 50%)"),
      text_axis("out_type", get_out_type, set_out_type, "TYPE",
                "Of the output and the accumulator: u32, i32, u64, i64 or f32 (default: the input's, or 32 bits)",
                {"u32", "i32", "u64", "i64", "f32"}),
      named_axis("placement", FIELD(problem.placement)),
      named_axis("scope", FIELD(problem.scope), "; workgroup scans each tile on its own, many times over"),
      text_axis("segments", get_segments, set_segments, "KIND:L",
                "none (default), rows:L, columns:LxC, or flags:L, keys:L or offsets:L of mean length L",
                {"none", "rows:", "columns:", "flags:", "keys:", "offsets:"}),
      for_shaders(number_axis("subgroup_size", FIELD(subgroup_size), parse_counts<128>, "LANES",
                              "Subgroup sizes to require (default: the kernel's choice, or the device's own)")),
      number_axis("tile_repeats", FIELD(problem.repeats), parse_counts<4096>, "N",
                  "For --scope workgroup: how often each tile is scanned (default 128)"),
  };
  return table;
}

std::string Axis::flag() const { return joined(split(key, '_'), "-"); }

std::string Case::name() const {
  std::string text = kernel;
  for (const Axis& axis : axes()) {
    if (axis.in_every_name) text += "/" + axis.get(*this);
  }
  return text + suffix();
}

// Parameters are in upper case, so they sort before the axes.
std::string Case::suffix() const {
  std::string text;
  for (const auto& [name, value] : params) text += fmt::format("/{}:{}", name, value);
  for (const Axis& axis : axes()) {
    if (!axis.in_every_name && axis.shows_in(*this)) text += fmt::format("/{}:{}", axis.key, axis.get(*this));
  }
  return text;
}

Case Case::its_copy() const {
  Case copy = *this;
  copy.kernel = kCopyBaseline;
  copy.params.clear();
  for (const Axis& axis : axes()) {
    if (axis.kind == Axis::Shader) axis.set(copy, axis.get(Case()));
  }
  return copy;
}

void read_suffix(const std::string& name, Case& id) {
  for (const auto& part : split(name, '/')) {
    const std::size_t colon = part.find(':');
    if (colon == std::string::npos) continue;
    const std::string key = part.substr(0, colon);
    const std::string value = part.substr(colon + 1);
    const auto axis = std::ranges::find(axes(), key, &Axis::key);
    if (axis != axes().end()) {
      axis->set(id, value);
    } else if (key == macro_name(key)) {
      id.params[key] = static_cast<std::uint32_t>(parse_integer(value, 0, kMaxParameterValue));
    } else {
      throw usage_error(R"("{}" has the axis "{}"; use a newer scanbench)", name, key);
    }
  }
}

}  // namespace scanbench
