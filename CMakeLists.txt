cmake_minimum_required(VERSION 3.22)
project(scanbench VERSION 0.1.0 DESCRIPTION "Verified benchmarks of GPU prefix scans through Vulkan" LANGUAGES C CXX)

option(SCANBENCH_CUB "Build the cub baseline if nvcc is found" ON)
option(SCANBENCH_TESTS "Build the C++ tests" OFF)
option(SCANBENCH_SANITIZE "Build with AddressSanitizer and UBSan" OFF)
option(SCANBENCH_WERROR "Treat compiler warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

include(cmake/dependencies.cmake)
include(cmake/cub.cmake)

# Vulkan's structures are initialised by their first fields, and the rest are zero.
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow;-Werror=switch;-Wno-missing-field-initializers>"
                    "$<$<AND:$<COMPILE_LANGUAGE:CXX>,$<BOOL:${SCANBENCH_WERROR}>>:-Werror>")
add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-restrict>")  # g++ 12 sees overlaps inside std::string.
if(SCANBENCH_SANITIZE)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-fsanitize=address,undefined;-fno-sanitize-recover=all;-g1;-O1>")
  add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,Clang>:-fsanitize=fuzzer-no-link>")
  add_link_options(-fsanitize=address,undefined)
endif()

add_subdirectory(src)

# The build tree finds its kernels, configs and licence where an installation would.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share/scanbench")
foreach(name kernels configs LICENSE)
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${name}" "${PROJECT_BINARY_DIR}/share/scanbench/${name}" SYMBOLIC)
endforeach()

if(SCANBENCH_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

include(cmake/install.cmake)
