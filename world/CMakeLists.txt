# Recast and Detour come with neither a CMake package nor a pkg-config file.
find_path(RECAST_INCLUDE_DIR Recast.h PATH_SUFFIXES recastnavigation REQUIRED)
find_library(RECAST_LIBRARY Recast REQUIRED)
find_library(DETOUR_LIBRARY Detour REQUIRED)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET GLOBAL libxxhash)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.cpp)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    set_source_files_properties(crowd/avoid_avx2.c PROPERTIES COMPILE_OPTIONS -mavx2)
else()
    list(FILTER sources EXCLUDE REGEX "_avx2\\.c$")
endif()

add_library(npcd_world STATIC ${sources})
target_include_directories(npcd_world SYSTEM PRIVATE "${RECAST_INCLUDE_DIR}")
target_link_libraries(npcd_world PUBLIC m PRIVATE "${RECAST_LIBRARY}" "${DETOUR_LIBRARY}" PkgConfig::XXHASH)
