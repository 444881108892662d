// Which libraries the ICD manifests in an environment name.
#pragma once

#include "platform/system.h"

namespace scanbench {

// Throws a usage error if the two name other manifests, and those name the same libraries. A copied build folder does
// that, since its manifest holds the old folder's path, and `ab` would then compare a driver with itself.
void require_different_drivers(const Environment& a, const Environment& b);

}  // namespace scanbench
