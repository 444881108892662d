# macOS on Apple silicon, from another system, with `zig cc` and `zig c++` as the compilers, and LLVM's tools.
set(CMAKE_SYSTEM_NAME Darwin)
set(CMAKE_SYSTEM_PROCESSOR arm64)
set(CMAKE_C_FLAGS_INIT "-target aarch64-macos -g0 -fno-sanitize=undefined") # Zig would turn both on.
set(CMAKE_CXX_FLAGS_INIT "${CMAKE_C_FLAGS_INIT}")
set(CMAKE_DISABLE_PRECOMPILE_HEADERS ON)
find_program(CMAKE_AR llvm-ar REQUIRED)
find_program(CMAKE_RANLIB llvm-ranlib REQUIRED)
find_program(CMAKE_INSTALL_NAME_TOOL llvm-install-name-tool HINTS /usr/lib/llvm-14/bin REQUIRED)
