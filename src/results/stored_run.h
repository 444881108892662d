// One side of a comparison as it is stored: a result file, or a folder with the shards of a run, or with repeats of it.
#pragma once

#include <string>

#include "results/result_file.h"

namespace scanbench {

struct StoredRun {
  ResultFile results;      // With the provenance of its first file, and one row for all the repeats of a case.
  std::string unfinished;  // Why, if it is.
  Names cautions;          // What differs among its files, though they belong together.
};

StoredRun read_run(const std::string& path);

}  // namespace scanbench
