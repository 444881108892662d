// A module as SPIRV-Cross parses it, and how its types lie in memory.
#pragma once

#include <cstdint>
#include <set>
#include <spirv_cross/spirv_cross.hpp>

#include "shader/needs.h"

namespace scanbench {

// The library keeps the parsed module for the classes that derive from it.
class Module : public spirv_cross::Compiler {
 public:
  using Compiler::Compiler;
  using Compiler::evaluate_constant_u32;
  using Compiler::get_entry_point;
  using Compiler::ir;
  using Compiler::stream;

  // The members of a block that the entry point reaches by their index. None, if it loads the block whole.
  [[nodiscard]] std::set<std::uint32_t> members_used(std::uint32_t variable) const;

  // Whether the entry point does nothing with a buffer but to load from it.
  [[nodiscard]] bool only_loads(std::uint32_t variable) const;
};

// Far beyond any device's limit, and far from overflowing.
constexpr std::uint64_t kHugeSize = std::uint64_t{1} << 48;
std::uint64_t capped_product(std::uint64_t a, std::uint64_t b);

// Of the outermost dimension; 0 for an array with no size.
std::uint32_t array_length(const Module& module, const spirv_cross::SPIRType& array);

// Where a shared variable of this type ends, if the one before it ends at `start`.
std::uint64_t end_of_shared(const Module& module, const spirv_cross::SPIRType& type, std::uint64_t start);

Member scalar_layout(const spirv_cross::SPIRType& type);

// Of a push constant or uniform variable.
Member block_layout(const Module& module, const spirv_cross::Resource& block);

}  // namespace scanbench
