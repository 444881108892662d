// The declarations of a WGSL module. wgpu has no reflection, so they are read from its tokens. Any text will do:
// finding errors is the compiler's job.
#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace scanbench {

using WgslWords = std::span<const std::string_view>;

// At module scope, or a member of a struct.
struct WgslDeclaration {
  std::string_view keyword;  // var, const, override, alias, struct, fn, enable and so on. Empty for a member.
  std::string name;
  std::map<std::string_view, WgslWords> attributes;  // With what stands in their parentheses.
  WgslWords space;                                   // Of a var: storage , read
  WgslWords type;
  WgslWords body;  // An initial value, a struct's members, a function from its parameters on, or a directive's list.
  WgslWords all;
};

// The items of a list, which are separated by the commas outside any brackets.
std::vector<WgslWords> items_of(WgslWords list);

std::vector<WgslDeclaration> members_of(const WgslDeclaration& structure);
std::vector<WgslDeclaration> parameters_of(const WgslDeclaration& function);

// As they stand in the code.
std::string_view source_of(WgslWords words);

// The code must outlive it, and have no comments.
class WgslModule {
 public:
  explicit WgslModule(std::string_view code);
  WgslModule(const WgslModule&) = delete;
  WgslModule& operator=(const WgslModule&) = delete;

  [[nodiscard]] const std::vector<WgslDeclaration>& declarations() const { return declarations_; }
  [[nodiscard]] WgslWords words() const { return words_; }
  // Null if there is none.
  [[nodiscard]] const WgslDeclaration* find(std::string_view name) const;
  [[nodiscard]] const WgslDeclaration* find_struct(std::string_view name) const;  // Also through aliases.
  // With those of members, parameters and locals.
  [[nodiscard]] std::set<std::string> declared_names() const;

  struct LengthCall {
    std::string_view variable;
    std::string_view source;  // arrayLength(&data.items)
  };
  struct Uses {
    std::set<std::string_view> names;      // Of declarations, and of built-in functions and values.
    std::set<std::string_view> measured;   // The variables whose arrays' lengths it may ask for.
    std::vector<LengthCall> length_calls;  // Empty if any of them takes a pointer, which may be to any variable.
  };
  // By a function, and by all that it names.
  [[nodiscard]] Uses uses_of(const WgslDeclaration& function) const;

 private:
  std::vector<std::string_view> words_;
  std::vector<WgslDeclaration> declarations_;
};

}  // namespace scanbench
