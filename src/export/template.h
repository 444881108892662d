// The templates in resources/templates/export. In them:
//
//   @KEY@           stands for a value
//   @if A B !C      keeps the lines up to @else or @end if A or B is set, or C is not; these nest
//   @include FILE   stands for another template
//   scan_, SCAN_    at the start of a name become the export's own prefix
#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "shader/compiler.h"

namespace scanbench {

struct TemplateValues {
  std::string prefix;
  Macros switches;
  std::map<std::string, std::string> texts;  // A switch's number serves for a key that is not here.
};

std::filesystem::path export_templates();

// The values go in as they are, so no text of a user's is read as a part of the template.
std::string fill_template(const std::string& name, const TemplateValues& values);

}  // namespace scanbench
