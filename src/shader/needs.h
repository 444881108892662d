// What a compiled shader declares and needs, read from its SPIR-V.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "device/limits.h"
#include "shader/compiler.h"

namespace scanbench {

// A block of push constants or uniforms, or anything in one.
struct Member {
  enum class Kind { Unsigned, Signed, Float, Address, Group };

  std::string name;
  Kind kind = Kind::Group;
  std::uint64_t offset = 0;  // From the start of the block.
  std::uint64_t bytes = 0;
  bool used = true;
  std::vector<Member> parts;  // Of a Group: a struct's members, an array's items, a vector's components.
};

// What the blocks are called that hold OpenGL's loose uniforms. A number follows.
constexpr const char* kLooseBlockPrefix = "scanbench_uniforms";

struct Binding {
  enum class Kind { Storage, Uniform, StorageTexels, UniformTexels, Other };

  std::uint32_t set = 0;
  std::uint32_t number = 0;
  Kind kind = Kind::Storage;
  Names names;              // The variable's, the block's and its only member's, of every alias.
  std::uint32_t count = 1;  // Of descriptors: more in an array of blocks, and 0 if that has no size.
  bool used = false;
  bool aliased = false;   // Several variables have its number.
  bool is_loose = false;  // A compiler made this block, of uniforms that the author declared one by one.
  bool asks_length = false;
  std::uint64_t least_bytes = 0;
  Member block;  // Of a uniform block, or of a storage block that serves as one: it has no array, and is only read.
  Member texel;  // Of a texel buffer: the kind of its 32-bit components, and the bytes of all.

  [[nodiscard]] bool has_texels() const { return kind == Kind::StorageTexels || kind == Kind::UniformTexels; }

  [[nodiscard]] bool takes_values() const { return kind == Kind::Uniform || !block.parts.empty(); }

  // "sums" (set 0, binding 2)
  [[nodiscard]] std::string label() const;
};

struct Constant {
  Member type;             // With its name.
  std::uint64_t bits = 0;  // Its default.
};

// Values for specialization constants, by id.
using Specialization = std::map<std::uint32_t, std::vector<std::byte>>;

struct Needs {
  std::string entry;
  std::uint64_t vulkan_minor = 1;  // Of the first version that takes its SPIR-V.
  std::set<std::uint32_t> capabilities;
  std::set<std::string> features;  // Those that no capability shows, by Vulkan's names.
  std::array<std::uint64_t, 3> workgroup{1, 1, 1};
  std::uint64_t invocations = 0;
  std::uint64_t shared_bytes = 0;
  std::map<std::uint32_t, Constant> constants;  // Specialization constants, by id.
  std::vector<Binding> bindings;                // In the order of set and number.
  Member push;
  std::set<std::string> functions;  // That it calls, as far as it has kept their names.

  [[nodiscard]] bool uses_subgroups() const;
  [[nodiscard]] std::uint32_t push_bytes() const { return static_cast<std::uint32_t>((push.bytes + 3) / 4 * 4); }
};

// All that a pipeline is made from.
struct CompiledShader {
  Spirv spirv;
  Needs needs;
  Specialization specialization;
  std::string compiler;
  Names warnings;
};

inline CompiledShader unreflected(Compilation compiled) {
  return {std::move(compiled.spirv), {}, {}, std::move(compiled.compiler), std::move(compiled.warnings)};
}

// A shader with this among its features is kept without that execution mode, which SPIRV-Tools may not know. It gets
// the mode back on its way to the driver.
constexpr const char* kMaximalReconvergence = "shaderMaximalReconvergence";

// The module with its specialization constants, and all that is computed from them, as plain constants.
Spirv frozen(const Spirv& spirv, const Specialization& specialization);

// The names of a valid module's compute entry points.
Names entry_points(const Spirv& spirv);

// The `wanted` one; if that is empty, the only one or `main`. Throws a Failure that lists them.
std::string choose_entry(const Names& entries, const std::string& wanted);

// Of a valid module. Sizes are those under the specialization.
Needs read_needs(const Spirv& spirv, const std::string& entry = {}, const Specialization& specialization = {});

// Throws an `unsupported` Failure that names what the device lacks, so that the driver never sees the shader.
void require_support(const Needs& needs, const Limits& limits);

// The same, for a shader whose subgroup size is pinned.
void require_subgroups(const Needs& needs, std::uint32_t size, const Limits& limits);

}  // namespace scanbench
