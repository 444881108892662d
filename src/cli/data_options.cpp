#include "cli/data_options.h"

#include <fmt/ranges.h>
#include <algorithm>
#include <regex>

#include "base/error.h"
#include "base/lists.h"
#include "base/numbers.h"

namespace scanbench {
namespace {

// Of the first case, as far as the element goes.
Problem first_element(const Sweep& sweep) {
  Case id;
  for (const Axis& axis : axes()) {
    if ((axis.key == "type" || axis.key == "op") && sweep.values.contains(axis.key))
      axis.set(id, sweep.values.at(axis.key)[0]);
  }
  return id.problem;
}

const Names kLastAxis{"-1"};

Names values_of(const std::string& key, const AxisValues& own, const Sweep& sweep, const Names& otherwise = {}) {
  return own.contains(key) ? own.at(key) : sweep.values.contains(key) ? sweep.values.at(key) : otherwise;
}

// With no shape at all, any axis but the last stands for columns. Their size is then the usual one, or verify's own.
Segments segments_of_bare_axis(std::int64_t axis) {
  return axis == -1 ? Segments() : axis == 0 ? columns_of(4096, 4096) : columns_of(256, 256);
}

void require_shapes_of_raw_file(const Sweep& sweep) {
  const std::uint64_t n = elements_in(shape_in(sweep.files.values, first_element(sweep)));
  for (const std::string& shape : values_of("shape", {}, sweep)) {
    if (elements_in(parse_dimensions(shape)) != n)
      throw usage_error("{} has {} elements, so it cannot have the shape {}", sweep.files.values, n, shape);
  }
}

// The segments must be those of one of its axes, as in the command that repeats a case.
void require_segments_of_tensor(Sweep& sweep, const Dimensions& sizes) {
  Names allowed{"none"};
  for (std::size_t axis = sizes.size(); axis-- > 0;)
    allowed.push_back(sweep.shapes.emplace_back(Shape{sizes, axis}).segments().name());
  for (const std::string& segments : sweep.values.at("segments")) {
    if (find_name(segments, allowed)) continue;
    throw usage_error("{} has several dimensions, which makes its segments {}; for {}, flatten it first",
                      sweep.files.values, allowed[1], segments);
  }
}

}  // namespace

void set_shapes(Request& request, const Given& given) {
  for (const std::string& list : given.values) {
    if (list.find(',') != std::string::npos && folded(list).find('x') == std::string::npos)
      throw usage_error(R"("{}" must be written like 8x8192x2048; a comma separates one shape from the next)", list);
  }
  for (const std::string& shape : split(joined(given.values, ","), ','))
    add_once(request.sweep.values["shape"], format_dimensions(parse_dimensions(shape)));
}

void set_tensor_axes(Request& request, const Given& given) {
  for (const std::string& item : split(joined(given.values, ","), ',')) {
    const std::string axis = trimmed(item);
    if (!std::regex_match(axis.substr(0, 8), std::regex("-?[0-9]{1,4}")))
      throw usage_error(R"("{}" must be an axis: 0 for the first, or -1 for the last)", axis);
    add_once(request.sweep.values["axis"], std::to_string(std::stoi(axis)));
  }
}

void apply_shapes(AxisValues& values, Sweep& sweep) {
  if (!values.contains("shape") && !values.contains("axis")) return;
  const Names axes = values_of("axis", values, sweep, kLastAxis);
  const Names shapes = values_of("shape", values, sweep);
  if (values.contains("segments") && values.contains("axis") && axes != kLastAxis && sweep.files.heads.empty())
    throw usage_error("--axis says which elements are scanned together, so leave --segments out");
  const bool is_flat =
      !values_of("n", values, sweep).empty() || !sweep.files.values.empty() || !sweep.files.heads.empty();
  AxisValues shaped;
  for (const std::string& text : axes) {
    const std::int64_t axis = std::stoll(text);
    if (shapes.empty())
      add_once(shaped["segments"], (is_flat ? shape_along({1}, axis).segments() : segments_of_bare_axis(axis)).name());
    for (const std::string& sizes : shapes) {
      const Shape& shape = sweep.shapes.emplace_back(shape_along(parse_dimensions(sizes), axis));
      add_once(shaped["n"], std::to_string(elements_in(shape.sizes)));
      add_once(shaped["segments"], shape.segments().name());
    }
  }
  if (!values.contains("segments") && sweep.segments_origin.empty())
    sweep.segments_origin = axes == kLastAxis ? "--shape makes each row a segment" : "--axis makes segments";
  if (!shapes.empty() || shaped["segments"] != Names{"none"})
    values.merge(shaped);  // A flag's --n or --segments overrides a config's shape.
}

void set_heads_file(Request& request, const Given& given, Segmenting by) {
  if (!request.sweep.files.heads.empty())
    throw usage_error("give --{} or --{}, and not both", request.sweep.values.at("segments")[0], name_of(by));
  if (given.values[0].empty()) throw usage_error("the path is empty");
  request.sweep.files.heads = (given.base / given.values[0]).string();
  request.sweep.segments_origin = fmt::format("--{} gives segments", name_of(by));
  const Names own{name_of(by)};
  if (request.sweep.values.try_emplace("segments", own).first->second != own || request.sweep.values.contains("shape"))
    throw usage_error("the file says where segments begin, so leave --segments and --shape out");
}

Names with_folders_found(const Given& given) {
  Names values = split(joined(given.values, ","), ',');
  for (std::string& value : values) {
    const std::filesystem::path folder = given.base / trimmed(value);
    std::error_code ignored;
    const bool is_named = find_name(value, names_of(Op{})) || folded(value) == "all" || trimmed(value).empty();
    if (names_folder(value) || (!is_named && is_directory(folder, ignored))) value = ("." / folder).string();
  }
  return values;
}

void take_axes_from_files(Sweep& sweep) {
  const std::string& input = sweep.files.values;
  if (input.empty() && !sweep.files.heads.empty() && sweep.values.at("segments")[0] != name_of(Segmenting::Offsets))
    throw usage_error("--flags and --keys need an --input");
  if (input.empty()) return;
  if (sweep.values.contains("n")) throw usage_error("--input sets n from the file's size, so leave --n out");
  if (!is_npy(input)) return sweep.values.contains("shape") ? require_shapes_of_raw_file(sweep) : void();
  if (sweep.values.contains("shape")) throw usage_error("{} has a shape of its own, so leave --shape out", input);
  sweep.values.try_emplace("type", Names{name_of(type_in(input))});
  const Dimensions sizes = shape_in(input, first_element(sweep));
  if (sizes.size() < 2) return;
  if (sweep.values.contains("segments")) return require_segments_of_tensor(sweep, sizes);
  sweep.values["shape"] = {format_dimensions(sizes)};
  sweep.segments_origin =
      fmt::format("{} has the shape ({}), so each row is a segment; ravel() it, or give --segments none", input,
                  fmt::join(sizes, ", "));
}

}  // namespace scanbench
