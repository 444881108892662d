# How scanbench's own C++ is compiled.
function(add_cxx_options)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${ARGN}>")
endfunction()

if(MSVC)
  add_cxx_options(/utf-8 /bigobj /permissive- /Zc:preprocessor /Zc:__cplusplus /we4062)
else()
  # Vulkan's structures are initialised by their first fields, and the rest are zero.
  add_cxx_options(-Wall -Wextra -Wpedantic -Wshadow -Werror=switch -Wno-missing-field-initializers)
  if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    add_cxx_options(-ffp-contract=off) # As on x86-64, floats are not fused, so one seed gives the same data everywhere.
  endif()
  if(SCANBENCH_WERROR)
    add_cxx_options(-Werror)
  endif()
endif()
add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-restrict>") # g++ 12 sees overlaps inside std::string.

if(WIN32)
  add_compile_definitions(NOMINMAX WIN32_LEAN_AND_MEAN _CRT_SECURE_NO_WARNINGS _CRT_NONSTDC_NO_WARNINGS)
  # The stack is as deep as on Linux, for glslang's recursion.
  add_link_options("LINKER:$<IF:$<BOOL:${MSVC}>,/STACK:8388608,--stack=8388608>")
endif()

if(SCANBENCH_SANITIZE)
  add_cxx_options(-fsanitize=address,undefined -fno-sanitize-recover=all -g1 -O1)
  add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,Clang>:-fsanitize=fuzzer-no-link>")
  add_link_options(-fsanitize=address,undefined)
endif()
