// DXC and Slang's compiler, which scanbench does not bring along, and uses where they are installed.
#pragma once

#include <optional>

#include "shader/compiler.h"

namespace scanbench {

struct InstalledCompiler {
  bool is_dxc = false;
  std::string name;  // With its version.
  Names command;
};

// Each looks once. Slang is `slangc`, or else the library in the slangpy package of the Python on the PATH.
const std::optional<InstalledCompiler>& installed_dxc();
const std::optional<InstalledCompiler>& installed_slang();

// Of the options' entry point. The result is valid and optimised. Throws a Failure with the compiler's errors.
Compilation compile_with(const InstalledCompiler& compiler, const std::filesystem::path& folder,
                         const std::string& file, const SourceOptions& options);

}  // namespace scanbench
