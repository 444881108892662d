# The layout is fixed, because the tool finds share/scanbench from the place of its executable. On Windows that lies at
# the top, where people look for it.
if(WIN32)
  install(TARGETS scanbench DESTINATION .)
else()
  install(TARGETS scanbench DESTINATION bin)
endif()
# Shared libraries outside the system's folders, such as an SDK's, must still be found.
set_target_properties(scanbench PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(DIRECTORY kernels configs resources python examples schemas DESTINATION share/scanbench
        PATTERN __pycache__ EXCLUDE)
install(DIRECTORY "${PROJECT_BINARY_DIR}/prebuilt" DESTINATION share/scanbench USE_SOURCE_PERMISSIONS OPTIONAL)

# The manual lies beside the files that it links to.
install(FILES README.md CHANGELOG.md LICENSE version.txt DESTINATION share/scanbench)
install(DIRECTORY docs DESTINATION share/scanbench)
install(DIRECTORY results/drawn results/reference DESTINATION share/scanbench/results)

install(FILES scripts/requirements.txt scripts/pyproject.toml DESTINATION share/scanbench/scripts)
if(NOT WIN32) # These need bash. On Windows, pip installs the reports.
  install(PROGRAMS scripts/plot scripts/report scripts/launch scripts/python-env DESTINATION share/scanbench/scripts)
  install(FILES scripts/completion.bash DESTINATION share/bash-completion/completions RENAME scanbench)
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/links")
  foreach(script plot report)
    file(CREATE_LINK "../share/scanbench/scripts/${script}" "${PROJECT_BINARY_DIR}/links/scanbench-${script}" SYMBOLIC)
    install(FILES "${PROJECT_BINARY_DIR}/links/scanbench-${script}" DESTINATION bin)
  endforeach()
endif()

# The notices of the libraries that travel along: from their sources, from vcpkg, or from where Debian keeps them.
install(FILES LICENSE DESTINATION share/doc/scanbench RENAME copyright)
if(SCANBENCH_SOURCES)
  file(GLOB notices LIST_DIRECTORIES false "${SCANBENCH_SOURCES}/*/LICENSE*" "${SCANBENCH_SOURCES}/notices/*"
       "${SCANBENCH_SOURCES}/lua/lua.h" "${SCANBENCH_SOURCES}/lua/src/lua.h") # Lua's is at the end of its header.
elseif(VCPKG_INSTALLED_DIR)
  file(GLOB notices "${VCPKG_INSTALLED_DIR}/${VCPKG_TARGET_TRIPLET}/share/*/copyright")
else()
  set(notices glslang-dev libbenchmark-dev libcli11-dev libfmt-dev libshaderc-dev libvulkan-volk-dev nlohmann-json3-dev
              spirv-tools libcereal-dev libutfcpp-dev libuv1-dev liblua5.4-dev libspirv-cross-c-shared-dev
              libkainjow-mustache-dev)
  list(TRANSFORM notices REPLACE ".+" "/usr/share/doc/\\0/copyright")
endif()
foreach(notice IN LISTS notices)
  string(REGEX REPLACE ".*/([^/]+)/([^/]+)$" "\\1.\\2" name "${notice}")
  install(FILES "${notice}" DESTINATION share/doc/scanbench RENAME ${name} OPTIONAL)
endforeach()

if(APPLE)
  # volk opens the Vulkan loader by its bare name, and macOS would not look where Homebrew and the Vulkan SDK put it.
  set(loader_folders /opt/homebrew/lib /usr/local/lib)
  set_target_properties(scanbench PROPERTIES BUILD_RPATH "${loader_folders}" INSTALL_RPATH "${loader_folders}")
elseif(NOT WIN32 AND NOT SCANBENCH_SOURCES)
  # Distributions ship these two as shared libraries whose names change with each release, so a copy travels along.
  set_target_properties(scanbench PROPERTIES INSTALL_RPATH "$ORIGIN/../lib/scanbench")
  foreach(library fmt::fmt benchmark::benchmark)
    get_target_property(kind ${library} TYPE)
    if(kind STREQUAL SHARED_LIBRARY)
      install(IMPORTED_RUNTIME_ARTIFACTS ${library} DESTINATION lib/scanbench)
    endif()
  endforeach()
endif()

string(REPLACE Darwin macOS system "${CMAKE_SYSTEM_NAME}")
string(TOLOWER "scanbench-${PROJECT_VERSION}-${system}-${CMAKE_SYSTEM_PROCESSOR}" CPACK_PACKAGE_FILE_NAME)
find_program(DPKG dpkg)
if(WIN32)
  set(CPACK_GENERATOR ZIP)
elseif(DPKG AND NOT APPLE AND NOT CMAKE_CROSSCOMPILING)
  set(CPACK_GENERATOR TGZ DEB)
else()
  set(CPACK_GENERATOR TGZ)
endif()
set(CPACK_PACKAGE_CONTACT "The scanbench maintainers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6, libstdc++6, libvulkan1")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "mesa-vulkan-drivers | vulkan-icd, python3-venv")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "vulkan-validationlayers")
include(CPack)
