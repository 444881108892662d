// Godot and Unity read some lines of a shader themselves, before any compiler does. This reads them in their place.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/names.h"

namespace scanbench {

// One way to compile a file: a `#pragma kernel` of Unity's, or one of Godot's `#[versions]`.
struct EngineVariant {
  std::string name;
  std::map<std::string, std::string> defines;
};

std::vector<EngineVariant> engine_variants(const std::string& source);
Names names_of_variants(const std::vector<EngineVariant>& variants);

// Adds the macros of the variant with this name, and the first keyword of each `#pragma multi_compile` that has none
// defined. Macros that are there already stay as they are.
void add_engine_defines(const std::string& source, const std::string& variant,
                        std::map<std::string, std::string>& defines);

// The source without those lines, and with its `#pragma once` as a guard, since glslang ignores that.
std::string without_engine_lines(std::string source);

}  // namespace scanbench
