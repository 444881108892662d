# One library for each folder. A folder uses only those that it names here, so dependencies run one way.
function(add_folder name)
  cmake_parse_arguments(ARG "" "" "SOURCES;USES" ${ARGN})
  list(TRANSFORM ARG_SOURCES PREPEND "${name}/")
  add_library(${name} STATIC ${ARG_SOURCES})
  target_include_directories(${name} PUBLIC .)
  target_link_libraries(${name} PUBLIC ${ARG_USES})
endfunction()

add_folder(platform SOURCES posix.cpp USES Threads::Threads)
add_folder(text SOURCES json.cpp names.cpp numbers.cpp USES fmt::fmt nlohmann_json::nlohmann_json)
add_folder(scan SOURCES data.cpp input_file.cpp parallel.cpp problem.cpp reference.cpp USES text Threads::Threads)
add_folder(kernel SOURCES catalog.cpp limits.cpp manifest.cpp plan.cpp USES scan platform)
add_folder(shader SOURCES compiler.cpp needs.cpp variant.cpp USES kernel shaderc)
add_folder(gpu SOURCES buffer.cpp description.cpp device.cpp executor.cpp harness.cpp instance.cpp physical_device.cpp
                       pipeline.cpp timer.cpp vulkan.cpp workspace.cpp
           USES shader volk)
add_folder(baseline SOURCES cpu.cpp USES scan platform)
add_folder(results SOURCES compare.cpp compare_formats.cpp result_file.cpp row.cpp statistics.cpp table.cpp USES kernel)
add_folder(bench SOURCES check.cpp clock.cpp conformance.cpp job.cpp lineup.cpp measure.cpp profile.cpp protocol.cpp rig.cpp
                         rounds.cpp samples.cpp supervisor.cpp sweep.cpp transfer.cpp tune.cpp worker.cpp
           USES baseline gpu results benchmark::benchmark)
add_folder(cli SOURCES arguments.cpp compare_command.cpp list_commands.cpp new_command.cpp options.cpp output.cpp progress.cpp request.cpp
                       run_command.cpp tune_command.cpp
           USES bench CLI11::CLI11)

if(SCANBENCH_CUB AND CMAKE_CUDA_COMPILER)
  # The static runtime opens the driver at its first call, so the tool starts on machines without CUDA.
  add_library(cuda_kernels STATIC baseline/cub_scan.cu baseline/cuda_harness.cu)
  target_include_directories(cuda_kernels PRIVATE .)
  target_link_libraries(cuda_kernels PUBLIC CUDA::cudart_static)
  target_sources(baseline PRIVATE baseline/cub.cpp)
  target_link_libraries(baseline PRIVATE cuda_kernels)
else()
  target_sources(baseline PRIVATE baseline/no_cub.cpp)
endif()

set(version_source "${CMAKE_CURRENT_BINARY_DIR}/version.cpp")
add_custom_target(revision
  COMMAND "${CMAKE_COMMAND}" "-DSOURCE=${PROJECT_SOURCE_DIR}" "-DOUTPUT=${version_source}" "-DVERSION=${PROJECT_VERSION}"
          -P "${PROJECT_SOURCE_DIR}/cmake/revision.cmake"
  BYPRODUCTS "${version_source}" COMMENT "Reading the revision" VERBATIM)
target_sources(results PRIVATE "${version_source}")
add_dependencies(results revision)

add_executable(scanbench main.cpp)
target_link_libraries(scanbench PRIVATE cli)
