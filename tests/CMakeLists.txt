find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(unit_tests ${unit_sources} fuzz/readers.cpp)
set_target_properties(unit_tests PROPERTIES UNITY_BUILD ${SCANBENCH_UNITY} UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(unit_tests PRIVATE .)
target_compile_definitions(unit_tests PRIVATE FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
target_compile_options(unit_tests PRIVATE -O0)  # Far quicker to build, and quick enough to run.
target_link_libraries(unit_tests PRIVATE cli worker GTest::gtest rapidcheck)
add_test(NAME unit_tests COMMAND unit_tests)

if(SCANBENCH_SANITIZE AND CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  add_executable(fuzz_readers fuzz/readers.cpp)
  target_include_directories(fuzz_readers PRIVATE .)
  target_link_libraries(fuzz_readers PRIVATE cli)
  target_link_options(fuzz_readers PRIVATE -fsanitize=fuzzer)
endif()

add_executable(write_spirv tools/write_spirv.cpp)
target_link_libraries(write_spirv PRIVATE shader)
