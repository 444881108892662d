// glslang compiles some valid HLSL to the wrong thing, without a word. This says the same in HLSL that it gets right.
// tests/cli/test_hlsl.py runs each construct against the value that HLSL defines.
#pragma once

#include <string>

#include "base/names.h"

namespace scanbench {

struct RepairedHlsl {
  std::string text;
  Names coherent;  // The buffers that are globallycoherent, which glslang 12 forgets.
};

// `source` is preprocessed, and `name` is its file's. Throws a Failure that names a construct which has no repair.
RepairedHlsl repair_for_glslang(std::string source, const std::string& name);

// A function that has no body, which the repaired source calls where a Store is given a float or a vector.
constexpr const char* kStoreOfNoWord = "scanbench_store_of_no_word";

}  // namespace scanbench
