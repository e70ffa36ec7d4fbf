file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(npcd_ai STATIC ${sources})
target_link_libraries(npcd_ai PUBLIC npcd_world)
