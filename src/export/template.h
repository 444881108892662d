// The Mustache templates in resources/templates/export.
#pragma once

#include <string>

#include "base/json.h"

namespace scanbench {

// A partial is named by its file. A line is left out if its sections leave nothing on it, and a name with no value is
// an error. Names in the template that begin with scan_ or SCAN_ get the prefix instead.
//
// The values go in as they are, so no text of a user's is read as a part of the template.
std::string fill_template(const std::string& file, const Json& values, const std::string& prefix = "scan");

}  // namespace scanbench
