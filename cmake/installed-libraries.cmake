# The libraries as the system, vcpkg or the Vulkan SDK has installed them.
if(DEFINED ENV{VULKAN_SDK})
  file(TO_CMAKE_PATH "$ENV{VULKAN_SDK}" vulkan_sdk)
  list(APPEND CMAKE_PREFIX_PATH "${vulkan_sdk}")
endif()

set(missing "")
foreach(package fmt CLI11 nlohmann_json benchmark cereal)
  find_package(${package} CONFIG QUIET)
  if(NOT ${package}_FOUND)
    list(APPEND missing ${package})
  endif()
endforeach()

# The rest have no CMake package, or not everywhere. A library is sought beside its header first, in case there are two.
function(find_installed name header)
  find_path(${name}_INCLUDE_DIR ${header} PATH_SUFFIXES lua5.4 lua utf8cpp kainjow Volk volk)
  if(ARGN)
    find_library(${name}_LIBRARY NAMES ${ARGN} NAMES_PER_DIR HINTS "${${name}_INCLUDE_DIR}/../lib")
  endif()
  if(NOT ${name}_INCLUDE_DIR OR (ARGN AND NOT ${name}_LIBRARY))
    set(missing ${missing} ${name} PARENT_SCOPE)
  endif()
endfunction()

# Archives come first, so that the program needs fewer libraries at run time.
find_installed(libuv uv.h uv_a libuv.a uv libuv)
find_installed(liblua lua.hpp liblua5.4.a lua5.4 lua)
set(plain_libraries libuv liblua)
find_package(spirv_cross_core CONFIG QUIET)
if(NOT spirv_cross_core_FOUND)
  find_installed(spirv-cross-core spirv_cross/spirv_cross.hpp spirv-cross-core)
  list(APPEND plain_libraries spirv-cross-core)
endif()
find_installed(shaderc shaderc/shaderc.hpp shaderc_combined shaderc_shared shaderc)
find_installed(spirv-tools spirv-tools/optimizer.hpp)
find_installed(spirv-headers spirv/unified1/spirv.hpp)
find_installed(utf8cpp utf8.h)
find_installed(mustache mustache.hpp)
find_installed(vulkan-headers vulkan/vulkan.h)
find_installed(volk volk.c)

if(liblua_INCLUDE_DIR)
  file(STRINGS "${liblua_INCLUDE_DIR}/lua.h" is_lua_54 REGEX "define LUA_VERSION_NUM[ \t]+504")
  if(NOT is_lua_54) # Each version is another language, and users' plans are written in this one.
    list(APPEND missing "Lua 5.4")
  endif()
endif()

if(missing)
  list(JOIN missing ", " missing)
  # scripts/build knows this case by the first words.
  message(FATAL_ERROR "Libraries are missing: ${missing}. Install them, or compile all the libraries from source with "
                      "-DSCANBENCH_SOURCES=$(scripts/library-sources). See docs/install.md.")
endif()

foreach(name IN LISTS plain_libraries)
  add_library(${name} INTERFACE)
  target_include_directories(${name} SYSTEM INTERFACE "${${name}_INCLUDE_DIR}")
  target_link_libraries(${name} INTERFACE "${${name}_LIBRARY}" ${CMAKE_DL_LIBS})
endforeach()
if(WIN32)
  target_link_libraries(libuv INTERFACE dbghelp iphlpapi psapi userenv ws2_32)
endif()

foreach(name utf8cpp mustache)
  add_library(${name} INTERFACE)
  target_include_directories(${name} SYSTEM INTERFACE "${${name}_INCLUDE_DIR}")
endforeach()

# volk ships as source. It opens the Vulkan loader at run time, so the loader is not linked.
add_library(volk STATIC "${volk_INCLUDE_DIR}/volk.c")
target_include_directories(volk SYSTEM PUBLIC "${volk_INCLUDE_DIR}" "${vulkan-headers_INCLUDE_DIR}")
target_link_libraries(volk PUBLIC ${CMAKE_DL_LIBS})

# Few builds of shaderc hold glslang's and SPIRV-Tools' symbols. Which files beside it do depends on the release.
get_filename_component(shaderc_folder "${shaderc_LIBRARY}" DIRECTORY)
set(shaderc_parts "${shaderc_LIBRARY}")
foreach(name shaderc_util glslang MachineIndependent GenericCodeGen OSDependent OGLCompiler SPIRV HLSL SPIRV-Tools-opt
             SPIRV-Tools)
  unset(part)
  find_library(part ${name} PATHS "${shaderc_folder}" NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH NO_CACHE)
  if(part)
    list(APPEND shaderc_parts "${part}")
  endif()
endforeach()
if(NOT APPLE AND NOT MSVC) # Their linkers take archives in any order.
  set(shaderc_parts -Wl,--start-group ${shaderc_parts} -Wl,--end-group)
endif()
add_library(shaderc INTERFACE)
target_include_directories(shaderc SYSTEM INTERFACE "${shaderc_INCLUDE_DIR}" "${spirv-tools_INCLUDE_DIR}"
                                                    "${spirv-headers_INCLUDE_DIR}")
target_link_libraries(shaderc INTERFACE ${shaderc_parts} Threads::Threads)
