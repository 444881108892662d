#include "problem/element.h"

#include <algorithm>

namespace scanbench {

Element element_of(Type type) {
  const TypeInfo& row = info(type);
  const auto scalar_type = [&](Storage storage) {
    return std::ranges::find_if(kTypes,
                                [&](const TypeInfo& each) {
                                  return each.lanes == 1 && each.scalar == row.scalar && each.storage == storage;
                                })
        ->type;
  };
  const ElementFormat stored{scalar_type(row.storage), row.lanes, row.bytes};
  return {stored, {scalar_type(Storage::Scalar), row.lanes, row.accumulated_bytes}, stored, row.is_float};
}

Element element_of(const CustomOperator& custom) {
  const ElementFormat words{custom.components.empty() ? Type::U32 : custom.components[0].type, custom.bytes / 4,
                            custom.bytes};
  return {words, words, words};
}

}  // namespace scanbench
