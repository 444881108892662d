// A run as it is stored: one result file, or a folder with its shards.
#pragma once

#include <string>

#include "results/result_file.h"

namespace scanbench {

struct StoredRun {
  Results results;         // With the provenance of its first file.
  std::string unfinished;  // Why, if it is.
  Names cautions;          // What differs among its files, though they belong together.
};

StoredRun read_run(const std::string& path);

}  // namespace scanbench
