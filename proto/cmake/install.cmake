# Installs both libraries, the public headers, the .proto files, and CMake and pkg-config files. The result can be moved.
# The component `client` is what a game needs to run, and `client_dev` is the rest.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/npcd")
set(include_folder "${CMAKE_INSTALL_INCLUDEDIR}/npcd")

set_target_properties(npcd_proto PROPERTIES EXPORT_NAME proto)
set_target_properties(npcd_client PROPERTIES EXPORT_NAME client)
set_target_properties(npcd_client_shared PROPERTIES EXPORT_NAME client_shared)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME client_dev)
install(TARGETS npcd_proto npcd_client npcd_client_shared EXPORT npcd-targets
    RUNTIME COMPONENT client
    LIBRARY COMPONENT client NAMELINK_COMPONENT client_dev
    ARCHIVE COMPONENT client_dev
    INCLUDES DESTINATION "${include_folder}")
install(EXPORT npcd-targets NAMESPACE npcd:: DESTINATION "${package_folder}")

foreach(header IN LISTS public_headers)
    cmake_path(GET header PARENT_PATH folder)
    install(FILES "${header}" DESTINATION "${include_folder}/proto/${folder}")
endforeach()
install(FILES npcd.proto link.proto DESTINATION "${CMAKE_INSTALL_DATADIR}/npcd")

# A game that asks for one release builds with every later one.
write_basic_package_version_file(npcd-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/npcd-config.cmake "${PROJECT_BINARY_DIR}/npcd-config-version.cmake" DESTINATION "${package_folder}")

file(RELATIVE_PATH from_pkgconfig_to_headers
    "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}/npcd")
list(JOIN system_libraries " -l" system_flags)
configure_file(cmake/npcd-client.pc.in npcd-client.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/npcd-client.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
