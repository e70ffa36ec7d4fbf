pkg_check_modules(ENET REQUIRED IMPORTED_TARGET GLOBAL libenet)

add_library(npcd_proto STATIC codec.c protocol.c)
npcd_add_proto(npcd_proto npcd)
target_link_libraries(npcd_proto PUBLIC m)

file(GLOB sources CONFIGURE_DEPENDS client/*.c)
add_library(npcd_client STATIC ${sources})
target_link_libraries(npcd_client PUBLIC npcd_proto PRIVATE PkgConfig::ENET)

set_target_properties(npcd_proto npcd_client PROPERTIES C_STANDARD 11 C_EXTENSIONS OFF)
