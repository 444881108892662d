// The values of a WGSL module's integer constants, and the memory layout of its types.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "shader/needs.h"
#include "shader/wgsl_module.h"

namespace scanbench {

class WgslLayout {
 public:
  // `overrides` has the values that a pipeline sets, by name.
  WgslLayout(const WgslModule& module, const std::map<std::string, double>& overrides);

  // Nothing for an expression with more than integer arithmetic in it.
  std::optional<std::int64_t> value_of(WgslWords expression);

  struct Type {
    Member member;  // Of 0 bytes if the type is not understood. An array of no fixed size counts with one element.
    std::uint64_t alignment = 1;
    bool has_array = false;
    std::uint64_t open_stride = 0;  // Of such an array, if the type ends in one.
  };
  Type type_of(WgslWords words);

  bool met_unknown_length = false;  // Of an array, which then counted as empty.

 private:
  using Value = std::optional<std::int64_t>;

  Value take_binary(WgslWords& rest, int least_precedence);
  Value take_operand(WgslWords& rest);
  Value call(std::string_view function, WgslWords arguments);
  Value named_value(const std::string& name);
  Type named_type(const WgslDeclaration& declared);
  Type struct_type(const WgslDeclaration& structure);

  const WgslModule& module_;
  // An entry is made before it is worked out, so a declaration that depends on itself gets the empty answer.
  std::map<std::string, Value> values_;
  std::map<std::string, Type> types_;
};

}  // namespace scanbench
