// Every file of an export's folder, from its shaders and the templates.
#pragma once

#include <string>

#include "export/builds.h"
#include "platform/output_file.h"

namespace scanbench {

// The comment on top of each GLSL file: what it is, whose algorithm, and the licence.
std::string shader_notice(const Subject& subject);

// `verified` says where the export was checked, for the README. Throws an `unsupported` Failure if a shader needs a
// feature that the header cannot check for.
FolderFiles export_files(const Subject& subject, const ExportedShaders& shaders, const std::string& prefix,
                         const std::string& verified);

// "subgroups of 8, 64-bit atomics"
std::string describe(const Build& build);

}  // namespace scanbench
