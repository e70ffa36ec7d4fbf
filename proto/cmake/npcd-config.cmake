# find_package(npcd) gives npcd::client_shared, and npcd::client, which is static. Only that one needs the packages below.
find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
    pkg_check_modules(PROTOBUF_C QUIET IMPORTED_TARGET libprotobuf-c)
    pkg_check_modules(SODIUM QUIET IMPORTED_TARGET libsodium)
    pkg_check_modules(ENET QUIET IMPORTED_TARGET libenet)
endif()

include("${CMAKE_CURRENT_LIST_DIR}/npcd-targets.cmake")
