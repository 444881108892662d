// Every file of an export's folder, from its shaders and the templates.
#pragma once

#include <string>

#include "export/shaders.h"
#include "platform/output_file.h"

namespace scanbench {

// `coverage` says what was verified, in Markdown. Throws an `unsupported` Failure if a shader needs a feature that the
// header cannot check for.
FolderFiles export_files(const Subject& subject, const ExportedShaders& shaders, const std::string& prefix,
                         const std::string& coverage);

}  // namespace scanbench
