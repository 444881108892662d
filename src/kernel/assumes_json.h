// The key "assumes" of manifests and of result rows.
#pragma once

#include "base/json.h"
#include "problem/assumes.h"

namespace scanbench {

// Throws a usage error that names the key.
Assumes read_assumes(const Json& given);

// With only the keys that are set.
Json assumes_json(const Assumes& assumes);

}  // namespace scanbench
