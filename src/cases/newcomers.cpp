#include "cases/newcomers.h"

#include <fmt/format.h>

#include <algorithm>

#include "kernel/catalog.h"

namespace scanbench {
namespace {

template <typename Enum>
bool came_with_all(const Sweep& sweep, Enum value) {
  return !is_released(value) && sweep.through_all.contains(name_of(value));
}

// A shader that tells some values apart may take one that it has not heard of for its #else.
template <typename Enum>
std::string unless_known(const Sweep& sweep, const Kernel& kernel, const std::string& prefix, Enum value) {
  const auto is_tested = [&](const std::string& name) { return kernel.own_macros.contains(prefix + macro_name(name)); };
  if (!came_with_all(sweep, value) || is_tested(name_of(value)) || std::ranges::none_of(names_of(value), is_tested))
    return {};
  return fmt::format("{} (its shaders test {} macros, but not {}{})", name_of(value), prefix, prefix,
                     macro_name(name_of(value)));
}

}  // namespace

bool is_optional(const Sweep& sweep, const Problem& problem) {
  return came_with_all(sweep, problem.type) || came_with_all(sweep, problem.op);
}

std::string withheld(const Sweep& sweep, const Kernel& kernel, const Problem& problem) {
  if (std::ranges::count(built_in_kernels(), kernel.name, &Kernel::name) > 0) return {};
  const std::string type = kernel.types.empty() ? unless_known(sweep, kernel, "TYPE_", problem.type) : "";
  return type.empty() && kernel.ops.empty() ? unless_known(sweep, kernel, "OP_", problem.op) : type;
}

void drop_newcomers(Sweep& sweep) {
  for (auto& axis : sweep.values) {
    const std::string& key = axis.first;
    std::erase_if(axis.second, [&](const std::string& name) {
      const auto op = find_name(name, names_of(Op{}));
      if (key == "op" && op) return came_with_all(sweep, static_cast<Op>(*op));
      return key == "type" && came_with_all(sweep, type_named(name));
    });
  }
}

}  // namespace scanbench
