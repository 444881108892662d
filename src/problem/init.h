// The initial value of a scan, from text to an element.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "problem/problem.h"

namespace scanbench {

// The one form that a case's name has: "0x10" and "16.0" give "16". Throws a usage error for what is no number.
std::string canonical_init(const std::string& text);

// As an element of the output, or empty if the problem has none. One number stands for every component. Throws a usage
// error if the type cannot hold it.
std::vector<std::byte> init_element(const Problem& problem);

// Whether it is so small a whole number that data which cannot round stays so.
bool init_is_exact(const Problem& problem);

}  // namespace scanbench
