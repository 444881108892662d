// How far apart two names are, for finding the one that a user meant.
#pragma once

#include <string_view>

namespace scanbench {

// Levenshtein's distance, in any letter case. The same letters in another order are 1 apart.
std::size_t slips_between(std::string_view typed, std::string_view name);

}  // namespace scanbench
