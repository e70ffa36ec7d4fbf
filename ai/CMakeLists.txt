pkg_check_modules(LUA REQUIRED IMPORTED_TARGET GLOBAL lua5.4)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(npcd_ai STATIC ${sources})
target_link_libraries(npcd_ai PUBLIC npcd_world PkgConfig::LUA)
