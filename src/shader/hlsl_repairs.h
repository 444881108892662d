// glslang and Slang compile some valid HLSL wrongly, without a word. This says the same in HLSL that they get right.
// tests/cli/test_hlsl.py runs each construct against the value that HLSL defines.
#pragma once

#include <string>

#include "base/names.h"
#include "shader/rewriter.h"

namespace scanbench {

struct RepairedHlsl {
  std::string text;
  Names coherent;  // The buffers that are globallycoherent, which glslang 12 forgets.
};

// `source` is preprocessed, and `name` is its file's. Throws a Failure that names a construct which has no repair.
RepairedHlsl repair_for_glslang(const std::string& source, const std::string& name);

// For one file, which need not be preprocessed. The shader also needs its missing overloads.
void repair_for_slang(Rewriter& code);

// Definitions, on one line, of the intrinsics that both compilers would take for their signed or float versions, or
// that would give one answer for all of a vector's components.
std::string missing_overloads(const std::string& source);

// A function that has no body, which the repaired source calls where a Store is given a float or a vector.
constexpr const char* kStoreOfNoWord = "scanbench_store_of_no_word";

}  // namespace scanbench
