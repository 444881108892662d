# What nvcc and nvidia-smi say about building the cub baseline. Nothing here is cached, and nothing is fatal.

set(cub_fallback_architecture 90) # Hopper. Each further architecture adds minutes to the build.

# The line of a tool's output that best explains its failure, fit to stand inside a sentence.
function(telling_line output result)
  string(REGEX REPLACE "[][;\\\r]" " " output "${output}")
  string(REGEX MATCHALL "[^\n]*[^ \n][^\n]*" lines "${output}")
  set(errors ${lines})
  list(FILTER errors INCLUDE REGEX "error[: ]|fatal *:|Could NOT find|[Nn]ot found")
  list(APPEND errors ${lines} "no output")
  list(GET errors 0 line)
  string(REGEX REPLACE "^.*#error[ -]*" "" line "${line}")
  string(REGEX REPLACE "(^|[ \"'])/[^ ]*/" "\\1" line "${line}") # It goes into results, and folders may be private.
  string(STRIP "${line}" line)
  string(SUBSTRING "${line}" 0 160 line)
  set(${result} "${line}" PARENT_SCOPE)
endfunction()

# Sets cuda_version; or cub_refusal.
function(ask_cuda_version nvcc)
  execute_process(COMMAND "${nvcc}" --version RESULT_VARIABLE code OUTPUT_VARIABLE output ERROR_VARIABLE output TIMEOUT 30)
  if(NOT code EQUAL 0 OR NOT output MATCHES "release ([0-9]+\\.[0-9]+)")
    telling_line("${output}\n${code}" line)
    set(cub_refusal "the CUDA compiler does not run (${line})" PARENT_SCOPE)
  elseif(CMAKE_MATCH_1 VERSION_LESS 12 OR CMAKE_MATCH_1 VERSION_GREATER_EQUAL 14)
    set(cub_refusal "it needs CUDA 12 or 13, and nvcc is from CUDA ${CMAKE_MATCH_1}" PARENT_SCOPE)
  else()
    set(cuda_version "${CMAKE_MATCH_1}" PARENT_SCOPE)
  endif()
endfunction()

# Sets cards to this machine's architectures, as in "80;90"; and cub_remark if they cannot be known.
function(ask_cards)
  set(cards "" PARENT_SCOPE)
  find_program(smi nvidia-smi NO_CACHE)
  if(NOT smi)
    return()
  endif()
  execute_process(COMMAND "${smi}" --query-gpu=compute_cap --format=csv,noheader RESULT_VARIABLE code
                  OUTPUT_VARIABLE output ERROR_VARIABLE complaint TIMEOUT 30)
  # Its errors go to stdout too, and hold version numbers.
  if(code EQUAL 0 AND "${output}\n" MATCHES "^([0-9][0-9]?\\.[0-9][ \r\n]+)+$")
    string(REPLACE "." "" output "${output}")
    string(REGEX MATCHALL "[0-9]+" found "${output}")
    set(cards "${found}" PARENT_SCOPE)
  else()
    telling_line("${output}\n${complaint}" line)
    set(cub_remark "nvidia-smi names no card (${line})" PARENT_SCOPE)
  endif()
endfunction()

# Sets cub_architectures, with cub_remark if they are not simply the cards'; or cub_refusal.
function(choose_architectures nvcc cuda_version)
  ask_cards()
  execute_process(COMMAND "${nvcc}" --list-gpu-arch OUTPUT_VARIABLE output ERROR_QUIET TIMEOUT 30)
  string(REGEX MATCHALL "[0-9]+" known "${output}")
  list(SORT known COMPARE NATURAL)

  set(chosen "")
  foreach(card IN LISTS cards)
    set(nearest "") # A card also runs what was compiled for an older one.
    foreach(architecture IN LISTS known)
      if(architecture LESS_EQUAL card)
        set(nearest ${architecture})
      endif()
    endforeach()
    list(APPEND chosen ${nearest})
    if(NOT nearest EQUAL card)
      set(cub_remark "CUDA ${cuda_version} cannot compile for this machine's sm_${card} card")
    endif()
  endforeach()
  list(REMOVE_DUPLICATES chosen)

  if(NOT cards)
    set(chosen ${cub_fallback_architecture})
  elseif(NOT chosen)
    set(cub_refusal "${cub_remark}" PARENT_SCOPE)
  endif()
  set(cub_architectures "${chosen}" PARENT_SCOPE)
  set(cub_remark "${cub_remark}" PARENT_SCOPE)
endfunction()
