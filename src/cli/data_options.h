// The options that say what is scanned, beyond the axes: --shape, and what the user's files imply.
#pragma once

#include "cli/options.h"

namespace scanbench {

void set_shapes(Request& request, const Given& given);

// For --flags and --keys.
void set_heads_file(Request& request, const Given& given, Segmenting by);

// The values of --op, with each operator folder as a path that holds from anywhere.
Names with_folders_found(const Given& given);

// Sets n, the type and the segments from the files, and refuses the flags that disagree.
void take_axes_from_files(Sweep& sweep);

}  // namespace scanbench
