// A SPIR-V module as lists of instructions, with the means to add to it.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <spirv/unified1/spirv.hpp>
#include <string>
#include <vector>

#include "shader/compiler.h"

namespace scanbench::sanitizer {

using Id = std::uint32_t;
using Operands = std::vector<std::uint32_t>;

struct Instruction {
  spv::Op op = spv::OpNop;
  Id type = 0;
  Id id = 0;
  Operands operands;
  std::vector<std::size_t> ids;  // Which operands are ids. Known only of an instruction that was parsed.
};

// Its functions throw an `unsupported` Failure for a module that they cannot handle.
class Editor {
 public:
  // Keeps that entry point alone.
  Editor(const Spirv& spirv, const std::string& entry);

  // Without names and lines.
  [[nodiscard]] Spirv words() const;

  // Of anything that was parsed or declared.
  [[nodiscard]] const Instruction& definition(Id id) const;
  [[nodiscard]] std::uint32_t constant_value(Id id) const;
  [[nodiscard]] bool is_null(Id id) const;

  // A name, or the text of an OpString. Empty if it has none.
  [[nodiscard]] std::string text_of(Id id) const;

  // Its operand, or 0 if it takes none.
  [[nodiscard]] std::optional<std::uint32_t> decoration(Id id, spv::Decoration kind,
                                                        std::optional<std::uint32_t> member = {}) const;
  [[nodiscard]] bool has_any(spv::Decoration kind) const;

  Id new_id() { return bound_++; }

  // A type or a constant, which is added unless the module has it.
  Id declare(spv::Op op, Id type, const Operands& operands);
  Id uint_type(std::uint32_t components = 1);
  Id constant(std::uint32_t value) { return declare(spv::OpConstant, uint_type(), {value}); }

  // Appends an instruction to `code`, and returns its result if it has a type.
  Id emit(spv::Op op, Id type, Operands operands);

  // Emits the load of a built-in input, as unsigned words.
  Id load_built_in(spv::BuiltIn which, std::uint32_t components);

  void require(spv::Capability capability);
  [[nodiscard]] Id entry_function() const { return entry_.operands.at(1); }

  // Adds the variables of `library`, and its functions but the entry point, whose ids it returns by name. Its one
  // descriptor gets this binding's number.
  std::map<std::string, Id> splice(const Editor& library, std::uint32_t binding);

  std::vector<Instruction> code;  // Of all functions.

 private:
  void sort_in(Instruction each, const std::string& entry);
  void add_global(const Instruction& each);
  void add_to_interface(Id variable);

  std::uint32_t version_;
  Id bound_;
  std::vector<Instruction> head_;  // Capabilities, extensions, imports and the memory model.
  Instruction entry_;
  std::vector<Instruction> modes_, annotations_, globals_;
  std::map<Id, Instruction> definitions_;
  std::map<Id, std::string> texts_;
  std::map<Operands, Id> declared_;  // By opcode, type and operands.
};

}  // namespace scanbench::sanitizer
