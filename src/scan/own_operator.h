// The operator of an operator folder, on the host: its Lua gives the data and the right answers.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "scan/data.h"
#include "scan/reference.h"

namespace scanbench {

// Fills in the identity and the tolerance. Throws a usage error if the Lua fails, or breaks a law that scans rely on.
void check_laws(OwnOperator& own);

// Elements that are drawn from a few hundred of its samples.
Data own_data(const Problem& problem, std::uint64_t seed);

// Lua is slow, so this one works out every output once, and keeps them all.
std::unique_ptr<Reference> make_own_reference(const Problem& problem, const Data& data);

}  // namespace scanbench
