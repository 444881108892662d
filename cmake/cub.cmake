# Enables CUDA if the cub baseline can be built. Sets with_cub, and cub_note: one line on why it cannot, or on why it is
# not built for this machine's cards. Whatever goes wrong here costs that baseline alone.
include("${CMAKE_CURRENT_LIST_DIR}/cub-choice.cmake")

# Sets nvcc: the user's or the last one, while it exists; else the one in CUDACXX, on the PATH or under CUDA_PATH.
function(find_nvcc)
  find_program(found NAMES ${CMAKE_CUDA_COMPILER} $ENV{CUDACXX} nvcc PATHS ENV CUDA_PATH PATH_SUFFIXES bin NO_CACHE)
  set(nvcc "${found}" PARENT_SCOPE)
endfunction()

# CMake buries what nvcc says, so ask nvcc itself. If it has no complaint, the trial's output must serve.
function(explain_failure trial_output result)
  set(host "")
  if(CMAKE_CUDA_HOST_COMPILER)
    set(host "-ccbin=${CMAKE_CUDA_HOST_COMPILER}")
  endif()
  execute_process(COMMAND "${nvcc}" ${host} -E "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/cub-trial/trial.cu"
                  RESULT_VARIABLE code OUTPUT_QUIET ERROR_VARIABLE output)
  if(code EQUAL 0)
    string(REGEX REPLACE "CMake Error[^\n]*" "" output "${trial_output}")
  endif()
  telling_line("${output}" line)
  set(${result} "${line}" PARENT_SCOPE)
endfunction()

# Sets cub_refusal unless cub-trial builds. A success is remembered until anything that it depended on changes.
function(try_toolkit)
  set(settings "${nvcc} ${cuda_version} ${cub_architectures} ${CMAKE_CUDA_HOST_COMPILER} ${CMAKE_CUDA_FLAGS}")
  if(settings STREQUAL "${SCANBENCH_CUDA_TRIED}")
    return()
  endif()
  set(folder "${CMAKE_BINARY_DIR}/cub-trial")
  file(REMOVE_RECURSE "${folder}")
  set(flags "")
  foreach(name CMAKE_MAKE_PROGRAM CMAKE_TOOLCHAIN_FILE CMAKE_CXX_COMPILER CMAKE_CUDA_HOST_COMPILER CMAKE_CUDA_FLAGS)
    if(${name})
      list(APPEND flags "-D${name}=${${name}}")
    endif()
  endforeach()
  execute_process(COMMAND "${CMAKE_COMMAND}" -S "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/cub-trial" -B "${folder}"
                          -G "${CMAKE_GENERATOR}" "-DCMAKE_CUDA_COMPILER=${nvcc}"
                          "-DCMAKE_CUDA_ARCHITECTURES=${cub_architectures}" ${flags}
                  RESULT_VARIABLE code OUTPUT_QUIET ERROR_VARIABLE output)
  if(code EQUAL 0)
    execute_process(COMMAND "${CMAKE_COMMAND}" --build "${folder}" RESULT_VARIABLE code OUTPUT_VARIABLE output
                    ERROR_VARIABLE output)
  endif()
  if(NOT code EQUAL 0)
    file(WRITE "${CMAKE_BINARY_DIR}/cub-trial.log" "${output}")
    explain_failure("${output}" line)
    set(cub_refusal "CUDA ${cuda_version} cannot build a small program (${line}); see cub-trial.log in the build folder"
        PARENT_SCOPE)
    return()
  endif()

  # What CMake learnt of another toolkit must not be mixed with this one.
  file(REMOVE "${CMAKE_PLATFORM_INFO_DIR}/CMakeCUDACompiler.cmake")
  get_cmake_property(stale CACHE_VARIABLES)
  list(FILTER stale INCLUDE REGEX "^(CUDA_|CUDAToolkit_)")
  foreach(name IN LISTS stale)
    unset(${name} CACHE)
  endforeach()
  set(CMAKE_CUDA_COMPILER "${nvcc}" CACHE FILEPATH "CUDA compiler" FORCE)
  set(SCANBENCH_CUDA_TRIED "${settings}" CACHE INTERNAL "")
endfunction()

set(cub_refusal "")
set(cub_remark "")
find_nvcc()
if(NOT SCANBENCH_CUB)
  set(cub_refusal "SCANBENCH_CUB is off, so this build has no CUDA")
elseif(NOT nvcc)
  set(cub_refusal "no CUDA compiler (nvcc) is on the PATH")
else()
  ask_cuda_version("${nvcc}")
endif()
if(NOT cub_refusal)
  if(CMAKE_CUDA_ARCHITECTURES)
    set(cub_architectures "${CMAKE_CUDA_ARCHITECTURES}")
  elseif(NOT "$ENV{CUDAARCHS}" STREQUAL "")
    set(cub_architectures "$ENV{CUDAARCHS}")
  else()
    choose_architectures("${nvcc}" ${cuda_version})
  endif()
endif()
if(NOT cub_refusal)
  try_toolkit()
endif()

set(cub_note "")
if(cub_refusal)
  set(with_cub OFF)
  set(cub_note "The cub baseline is left out: ${cub_refusal}.")
else()
  set(with_cub ON)
  set(CMAKE_CUDA_ARCHITECTURES "${cub_architectures}")
  set(CMAKE_CUDA_STANDARD 17)
  enable_language(CUDA)
  find_package(CUDAToolkit REQUIRED)
  if(cub_remark)
    list(JOIN cub_architectures ", sm_" targets)
    set(cub_note "The cub baseline is built for sm_${targets}: ${cub_remark}.")
  endif()
endif()

# scripts/build keeps CMake's messages in a log, so the build says it again, as its last line.
if(cub_note AND SCANBENCH_CUB)
  message(STATUS "${cub_note}")
  file(CONFIGURE OUTPUT cub-note.txt CONTENT "@cub_note@\n" @ONLY)
  add_custom_command(OUTPUT cub-note.shown DEPENDS scanbench "${CMAKE_BINARY_DIR}/cub-note.txt"
                     COMMAND "${CMAKE_COMMAND}" -E cat cub-note.txt COMMAND "${CMAKE_COMMAND}" -E touch cub-note.shown
                     COMMENT "Reporting on the cub baseline" VERBATIM)
  add_custom_target(cub_note ALL DEPENDS cub-note.shown)
endif()
