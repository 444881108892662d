#pragma once

// Lets a struct travel between the two processes. Put it after the struct, with all its fields in order: it does not
// compile if one is missing.
#define SCANBENCH_FIELDS(Type, ...)               \
  template <typename Archive>                     \
  void serialize(Archive& archive, Type& value) { \
    auto& [__VA_ARGS__] = value;                  \
    archive(__VA_ARGS__);                         \
  }
