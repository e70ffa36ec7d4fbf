# The target `package` makes a Debian package of each component, in the build folder.
set(NPCD_MAINTAINER "The npcd authors <maintainers@npcd.invalid>" CACHE STRING "Who answers for the Debian packages")

set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_CONTACT "${NPCD_MAINTAINER}")
set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_LIST_DIR}/finish.cmake")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_COMPONENTS_ALL server client client_dev)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SOURCE npcd)

set(CPACK_DEBIAN_SERVER_PACKAGE_NAME npcd)
set(CPACK_DEBIAN_SERVER_PACKAGE_SECTION net)
set(CPACK_DEBIAN_SERVER_DESCRIPTION "\
server for a game's non-player characters
npcd owns a game's world and its navmesh, runs every NPC's AI at a fixed tick,
and streams what changed to game clients over UDP.

This package has the server with its tools, and a systemd service that is off
until it is enabled.")
# libwebsockets loads its plugin for libuv at run time, so dpkg-shlibdeps cannot see it.
set(CPACK_DEBIAN_SERVER_PACKAGE_DEPENDS
    "libwebsockets-evlib-uv, init-system-helpers (>= 1.52), systemd-standalone-sysusers | systemd-sysusers")
set(CPACK_DEBIAN_SERVER_PACKAGE_RECOMMENDS ca-certificates)
set(CPACK_DEBIAN_SERVER_PACKAGE_CONTROL_EXTRA conffiles postinst prerm postrm)
list(TRANSFORM CPACK_DEBIAN_SERVER_PACKAGE_CONTROL_EXTRA PREPEND "${CMAKE_CURRENT_LIST_DIR}/")

get_target_property(client_version npcd_client_shared SOVERSION)
set(CPACK_DEBIAN_CLIENT_PACKAGE_NAME libnpcd-client${client_version})
set(CPACK_DEBIAN_CLIENT_PACKAGE_SECTION libs)
set(CPACK_DEBIAN_CLIENT_DESCRIPTION "\
client library of npcd, a server for a game's NPCs
This package has the shared library with which a game joins an npcd server,
sends its player's input, and gets smooth positions of the NPCs in view.")
set(CPACK_DEBIAN_CLIENT_PACKAGE_CONTROL_EXTRA "${CMAKE_CURRENT_LIST_DIR}/triggers")
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")

set(CPACK_DEBIAN_CLIENT_DEV_PACKAGE_NAME libnpcd-client-dev)
set(CPACK_DEBIAN_CLIENT_DEV_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_CLIENT_DEV_DESCRIPTION "\
client library of npcd - development files
This package has what is needed to build a game with npcd's client library:
headers, static libraries, files for CMake and pkg-config, and .proto files.")
set(CPACK_DEBIAN_CLIENT_DEV_PACKAGE_DEPENDS
    "${CPACK_DEBIAN_CLIENT_PACKAGE_NAME} (= ${PROJECT_VERSION}), libenet-dev, libprotobuf-c-dev, libsodium-dev, pkgconf")

include(CPack)
