# The libraries, compiled from the folder that scripts/library-sources fills. Their versions are fixed, so the small ones
# are simply lists of files. All are static.
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS OFF)
set(CMAKE_POLICY_DEFAULT_CMP0077 NEW) # Their options take the values that are set here.
set(CMAKE_POLICY_VERSION_MINIMUM 3.5)
set(sources "${SCANBENCH_SOURCES}")
if(NOT EXISTS "${sources}/include/volk.c")
  message(FATAL_ERROR "SCANBENCH_SOURCES is ${sources}, where the sources are not. scripts/library-sources fetches them.")
endif()
add_compile_options(-w)

set(SPIRV-Headers_SOURCE_DIR "${sources}")
set(SPIRV_SKIP_EXECUTABLES ON)
set(SPIRV_SKIP_TESTS ON)
set(SPIRV_WERROR OFF)
set(SPIRV_CHECK_CONTEXT OFF)
set(SKIP_SPIRV_TOOLS_INSTALL ON)
add_subdirectory("${sources}/spirv-tools" spirv-tools EXCLUDE_FROM_ALL)
target_precompile_headers(SPIRV-Tools-static PRIVATE <cstdint> "${sources}/spirv-tools/source/val/validation_state.h")
target_precompile_headers(SPIRV-Tools-opt PRIVATE <cstdint> "${sources}/spirv-tools/source/opt/pass.h")

# Newer compilers no longer imply <cstdint>. Above, this flag would put the precompiled headers out of use.
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:SHELL:-include cstdint>")

function(add_source_library name include)
  file(GLOB files ${ARGN})
  list(FILTER files EXCLUDE REGEX "(_test|_main|/lua|/luac|/ltests)\\.c+$")
  add_library(${name} STATIC ${files})
  target_include_directories(${name} SYSTEM PUBLIC "${include}")
endfunction()

add_library(library_headers INTERFACE)
target_include_directories(library_headers SYSTEM INTERFACE "${sources}/include" "${sources}/include/kainjow")
foreach(name CLI11::CLI11 nlohmann_json::nlohmann_json cereal::cereal utf8cpp mustache)
  add_library(${name} INTERFACE IMPORTED GLOBAL)
  target_link_libraries(${name} INTERFACE library_headers)
endforeach()

add_source_library(volk "${sources}/include" "${sources}/include/volk.c")
target_link_libraries(volk PUBLIC ${CMAKE_DL_LIBS})

add_source_library(fmt "${sources}/fmt/include" "${sources}/fmt/src/format.cc")
add_library(fmt::fmt ALIAS fmt)

add_source_library(benchmark "${sources}/benchmark/include" "${sources}/benchmark/src/*.cc")
target_compile_definitions(benchmark PUBLIC BENCHMARK_STATIC_DEFINE PRIVATE HAVE_STD_REGEX HAVE_STEADY_CLOCK NDEBUG)
target_link_libraries(benchmark PUBLIC Threads::Threads $<$<PLATFORM_ID:Windows>:shlwapi>)
add_library(benchmark::benchmark ALIAS benchmark)

# Lua's repository has the files of its archive's src/ at the top, and lacks lua.hpp.
add_source_library(liblua "${sources}/lua" "${sources}/lua/l*.c" "${sources}/lua/src/l*.c")
file(CONFIGURE OUTPUT lua/lua.hpp CONTENT "extern \"C\" {\n#include <lauxlib.h>\n#include <lua.h>\n#include <lualib.h>\n}\n")
target_include_directories(liblua SYSTEM PUBLIC "${sources}/lua/src" "${CMAKE_CURRENT_BINARY_DIR}/lua")

set(files cross parser cross_parsed_ir cfg)
list(TRANSFORM files REPLACE ".+" "${sources}/spirv_cross/spirv_\\0.cpp")
add_source_library(spirv-cross-core "${sources}" ${files})

set(LIBUV_BUILD_TESTS OFF)
add_subdirectory("${sources}/libuv" libuv EXCLUDE_FROM_ALL)
add_library(libuv ALIAS uv_a)

set(BUILD_EXTERNAL OFF)
set(ENABLE_CTEST OFF)
set(ENABLE_GLSLANG_BINARIES OFF)
set(ENABLE_OPT OFF)
set(ENABLE_SPVREMAPPER OFF)
set(SKIP_GLSLANG_INSTALL ON)
add_subdirectory("${sources}/glslang" glslang EXCLUDE_FROM_ALL)

add_source_library(shaderc "${sources}/shaderc/libshaderc/include" "${sources}/shaderc/libshaderc/src/*.cc"
                   "${sources}/shaderc/libshaderc_util/src/*.cc")
target_include_directories(shaderc PRIVATE "${sources}/shaderc/libshaderc_util/include")
target_include_directories(shaderc SYSTEM PUBLIC "${sources}/spirv-tools/include")
target_compile_definitions(shaderc PRIVATE ENABLE_HLSL)
target_link_libraries(shaderc PUBLIC library_headers PRIVATE glslang SPIRV SPIRV-Tools-opt)
