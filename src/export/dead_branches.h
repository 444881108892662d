// Takes the dead branches of conditionals out of GLSL. The real preprocessor says which they are: each branch is given
// a marker, and the markers that come through are those of the branches that were taken.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "export/source_lines.h"

namespace scanbench {

// The line numbers of the directives that begin them.
using TakenBranches = std::set<std::size_t>;

std::string with_branch_markers(const SourceLines& lines);
TakenBranches read_branch_markers(const std::string& preprocessed);

// `runs` has one entry for each set of macros that the text must still serve. A conditional stays only if they differ.
SourceLines without_dead_branches(const SourceLines& lines, const std::vector<TakenBranches>& runs);

}  // namespace scanbench
