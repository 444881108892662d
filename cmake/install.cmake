# The layout is fixed, because the tool finds share/scanbench from the place of its executable.
install(TARGETS scanbench DESTINATION bin)
install(DIRECTORY kernels configs examples schemas DESTINATION share/scanbench)
install(PROGRAMS scripts/plot scripts/report scripts/python-env DESTINATION share/scanbench/scripts)
install(FILES scripts/requirements.txt DESTINATION share/scanbench/scripts)
install(DIRECTORY scripts/reporting DESTINATION share/scanbench/scripts USE_SOURCE_PERMISSIONS
        PATTERN __pycache__ EXCLUDE)
install(FILES scripts/completion.bash DESTINATION share/bash-completion/completions RENAME scanbench)

# The manual lies beside the files that it links to.
install(FILES README.md LICENSE DESTINATION share/scanbench)
install(DIRECTORY docs DESTINATION share/scanbench)
install(DIRECTORY results/reference DESTINATION share/scanbench/results)

# The notices of the libraries that travel along, where the system keeps them as Debian does.
install(FILES LICENSE DESTINATION share/doc/scanbench RENAME copyright)
foreach(package glslang-dev libbenchmark-dev libcli11-dev libfmt-dev libshaderc-dev libvulkan-volk-dev nlohmann-json3-dev
                spirv-tools libcereal-dev libutfcpp-dev libuv1-dev liblua5.4-dev libspirv-cross-c-shared-dev)
  install(FILES /usr/share/doc/${package}/copyright DESTINATION share/doc/scanbench RENAME ${package}.copyright OPTIONAL)
endforeach()

file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/links")
foreach(script plot report)
  file(CREATE_LINK "../share/scanbench/scripts/${script}" "${PROJECT_BINARY_DIR}/links/scanbench-${script}" SYMBOLIC)
  install(FILES "${PROJECT_BINARY_DIR}/links/scanbench-${script}" DESTINATION bin)
endforeach()

# Distributions ship these two as shared libraries whose names change with each release, so a copy travels along.
set_target_properties(scanbench PROPERTIES INSTALL_RPATH "$ORIGIN/../lib/scanbench")
foreach(library fmt::fmt benchmark::benchmark)
  get_target_property(kind ${library} TYPE)
  if(kind STREQUAL SHARED_LIBRARY)
    install(IMPORTED_RUNTIME_ARTIFACTS ${library} DESTINATION lib/scanbench)
  endif()
endforeach()

string(TOLOWER "${CMAKE_SYSTEM_NAME}" system)
set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME "scanbench-${PROJECT_VERSION}-${system}-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_PACKAGE_CONTACT "The scanbench maintainers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6, libstdc++6, libvulkan1")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "mesa-vulkan-drivers | vulkan-icd, python3-venv")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "vulkan-validationlayers")
include(CPack)
