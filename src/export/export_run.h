// `export`: chooses one variant, builds its folder aside, has a worker verify that folder, and only then writes it.
#pragma once

#include <functional>
#include <string>

#include "cases/case.h"
#include "supervisor/request.h"

namespace scanbench {

// Whether an export may have other values of the axis than its default.
bool can_export(const Axis& axis);

// `say` gets a line for the user at each step. Returns the names of the files, or throws an Error with nothing written.
Names run_export(const Request& request, const std::function<void(const std::string&)>& say);

}  // namespace scanbench
