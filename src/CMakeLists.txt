# One library for each folder, of all its .cpp files. A folder uses only those that it names, so dependencies run one way.
#
# A folder is compiled, and linted, as one unit, since nearly all of a small file's time goes on the libraries' headers.
# So two of its files cannot have the same private name.
function(add_folder name)
  file(GLOB sources CONFIGURE_DEPENDS "${name}/*.cpp")
  add_library(${name} STATIC ${sources})
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  if(NOT name STREQUAL scan)  # Only that one works on every element, and -O3 doubles the others' build time.
    target_compile_options(${name} PRIVATE "$<$<CONFIG:Release>:-O1>")
  endif()
  target_include_directories(${name} PUBLIC .)
  target_link_libraries(${name} PUBLIC ${ARGN})
endfunction()

add_folder(notation fmt::fmt nlohmann_json::nlohmann_json utf8cpp)
add_folder(platform notation libuv Threads::Threads)
if(WIN32)
  set_source_files_properties(platform/posix.cpp PROPERTIES HEADER_FILE_ONLY ON)
else()
  set_source_files_properties(platform/windows.cpp PROPERTIES HEADER_FILE_ONLY ON)
endif()
add_folder(sandbox platform lua)
add_folder(scan sandbox)
set_source_files_properties(scan/reference.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)  # As slow as all the rest.
add_folder(kernel scan)
add_folder(cases kernel)
add_folder(results cases)
if(APPLE)  # With libc++, any use of a JSON pointer warns from inside nlohmann_json 3.11.2.
  target_compile_options(results PRIVATE -Wno-deprecated-declarations)
endif()
add_folder(protocol results cereal::cereal)

add_folder(shader kernel shaderc spirv-cross-core)
add_folder(gpu shader volk)
add_subdirectory(baseline)
add_folder(worker protocol gpu baseline benchmark::benchmark)

add_folder(supervisor protocol)
add_folder(export supervisor shader)
add_folder(cli supervisor export gpu CLI11::CLI11)

set(version_source "${CMAKE_CURRENT_BINARY_DIR}/version.cpp")
add_custom_target(revision
  COMMAND "${CMAKE_COMMAND}" "-DSOURCE=${PROJECT_SOURCE_DIR}" "-DOUTPUT=${version_source}" "-DVERSION=${PROJECT_VERSION}"
          -P "${PROJECT_SOURCE_DIR}/cmake/revision.cmake"
  BYPRODUCTS "${version_source}" COMMENT "Reading the revision" VERBATIM)
target_sources(results PRIVATE "${version_source}")
add_dependencies(results revision)

add_executable(scanbench main.cpp)
target_link_libraries(scanbench PRIVATE cli worker)
