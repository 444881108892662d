// Emits the code that works out where an access goes.
#pragma once

#include <optional>

#include "sanitizer/editor.h"
#include "sanitizer/sites.h"

namespace scanbench::sanitizer {

// The address is a uvec2. What its components hold depends on the kind of memory:
//   Shared    the offset in the variable and 0; or an index that is out of range and its dimension's number from 1
//   Binding   the offset in the binding, which is signed, and the item of an array of blocks
//   Address   the two halves of the device address
struct Target {
  Memory memory;
  std::vector<Dimension> dimensions;
  Id address = 0;
  Id pointer = 0;  // To use in place of the shader's. It stays inside a shared variable, so that a driver survives.
};

std::optional<spv::StorageClass> storage_of(const Editor& editor, Id value);

// Nothing for memory that is not watched. `advance` is that routine of trace.comp. Throws an `unsupported` Failure for
// a pointer into shared memory that is no chain of indices from a variable.
std::optional<Target> target_of(Editor& editor, Id pointer, Id advance);

// An index, into an invocation's own array or vector, that is no constant.
struct OwnIndex {
  Memory memory;  // It counts as shared memory, whose events can say that an index is out of range.
  Id index = 0;
  std::uint32_t length = 0;
};

std::vector<OwnIndex> own_indices(Editor& editor, Id pointer);

// Of a texel buffer that is loaded straight from its variable.
std::optional<Target> texel_target(Editor& editor, Id image, Id index, Id advance, std::uint32_t texel_bytes);

// The variable, or 0.
Id variable_of_image(const Editor& editor, Id image);

}  // namespace scanbench::sanitizer
