pkg_check_modules(HOST REQUIRED IMPORTED_TARGET GLOBAL libuv jansson)
pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(CURL REQUIRED IMPORTED_TARGET libcurl)
find_library(WEBSOCKETS_LIBRARY websockets REQUIRED)

foreach(folder sim scenario store net link host)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.c)
    add_library(npcd_${folder} STATIC ${sources})
endforeach()

# The admin port reads the server, and the server drives it, so the two are one library.
file(GLOB sources CONFIGURE_DEPENDS admin/*.c)
target_sources(npcd_host PRIVATE ${sources})
npcd_embed(npcd_host PAGE server/admin/page.h "${CMAKE_CURRENT_SOURCE_DIR}/inspector" "*")

target_link_libraries(npcd_sim PUBLIC npcd_config npcd_proto PkgConfig::PARSERS)
target_link_libraries(npcd_scenario PUBLIC npcd_store)
target_link_libraries(npcd_net PUBLIC npcd_sim PRIVATE PkgConfig::PARSERS)
target_link_libraries(npcd_link PUBLIC npcd_sim)
target_link_libraries(npcd_store PUBLIC npcd_sim PRIVATE PkgConfig::XXHASH PkgConfig::ZSTD)
target_compile_definitions(npcd_store PUBLIC NPCD_VERSION="${PROJECT_VERSION}")
npcd_add_proto(npcd_sim proto/link)
npcd_add_proto(npcd_store server/store/level)
npcd_add_proto(npcd_store server/store/archive)
npcd_add_proto(npcd_net server/net/roll)
target_link_libraries(npcd_host PUBLIC npcd_net npcd_link npcd_store npcd_client PkgConfig::HOST
    PRIVATE PkgConfig::ENET PkgConfig::CURL "${WEBSOCKETS_LIBRARY}")
target_compile_definitions(npcd_host PUBLIC _GNU_SOURCE)

file(GLOB sources CONFIGURE_DEPENDS cli/*.c)
add_executable(npcd ${sources})
target_link_libraries(npcd PRIVATE npcd_host npcd_scenario PkgConfig::CURL)
target_link_options(npcd PRIVATE LINKER:-z,relro,-z,now)
