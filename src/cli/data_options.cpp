#include "cli/data_options.h"

#include <fmt/ranges.h>
#include <algorithm>

#include "base/error.h"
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

}  // namespace

void set_shapes(Request& request, const Given& given) {
  AxisValues shaped;
  for (const std::string& shape : split(joined(given.values, ","), ',')) {
    const Names sizes = split(folded(shape), 'x');
    if (sizes.size() < 2) throw usage_error(R"("{}" must be rows by their length, as in 64x4096)", shape);
    std::uint64_t n = 1;
    for (const std::string& size : sizes) {
      if (parse_size(size) > kMaxSize / n) throw usage_error("{} is more than 2^40 elements", shape);
      n *= parse_size(size);
    }
    const std::uint64_t length = parse_size(sizes.back());
    request.sweep.shapes.emplace(n, length);
    for (const auto& [key, value] : {std::pair{"n", std::to_string(n)}, {"segments", fmt::format("rows:{}", length)}}) {
      if (!find_name(value, shaped[key])) shaped[key].push_back(value);
    }
  }
  if (!request.sweep.values.contains("segments")) request.sweep.segments_origin = "--shape makes each row a segment";
  request.sweep.values.merge(shaped);  // A flag's --n or --segments overrides a config's shape.
}

void set_heads_file(Request& request, const Given& given, Segmenting by) {
  if (!request.sweep.files.heads.empty()) throw usage_error("give --flags or --keys, and not both");
  if (given.values[0].empty()) throw usage_error("the path is empty");
  request.sweep.files.heads = (given.base / given.values[0]).string();
  request.sweep.segments_origin = fmt::format("--{} gives segments", name_of(by));
  const Names own{name_of(by)};
  if (request.sweep.values.try_emplace("segments", own).first->second != own)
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
  if (input.empty() && !sweep.files.heads.empty()) throw usage_error("--flags and --keys need an --input");
  if (input.empty()) return;
  if (sweep.values.contains("n"))
    throw usage_error("--input sets n from the file's size, so leave --n out, and --shape too");
  if (!is_npy(input)) return;
  sweep.values.try_emplace("type", Names{name_of(type_in(input))});
  const Dimensions shape = shape_in(input, first_element(sweep));
  if (shape.size() < 2) return;
  const std::string rows = fmt::format("rows:{}", shape.back());
  if (!sweep.values.contains("segments")) {
    sweep.segments_origin =
        fmt::format("{} has the shape ({}), so each row is a segment; ravel() it, or give --segments none", input,
                    fmt::join(shape, ", "));
  }
  for (const std::string& segments : sweep.values.try_emplace("segments", Names{rows}).first->second) {
    if (segments == rows || segments == "none") continue;
    throw usage_error("{} has several dimensions, which makes its segments {}; for {}, flatten it first", input, rows,
                      segments);
  }
}

}  // namespace scanbench
