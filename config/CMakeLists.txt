pkg_check_modules(PARSERS REQUIRED IMPORTED_TARGET GLOBAL yaml-0.1 expat jansson assimp)

file(GLOB_RECURSE builtin_files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" demo/*)
set(embedded "${PROJECT_BINARY_DIR}/generated/builtin_files.c")
add_custom_command(OUTPUT "${embedded}"
    COMMAND "${CMAKE_COMMAND}" "-DROOT=${CMAKE_CURRENT_SOURCE_DIR}" "-DFILES=${builtin_files}" "-DOUTPUT=${embedded}"
        -P "${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake"
    DEPENDS embed.cmake ${builtin_files} VERBATIM)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(npcd_config STATIC ${sources} "${embedded}")
target_link_libraries(npcd_config PUBLIC npcd_ai PRIVATE PkgConfig::PARSERS PkgConfig::XXHASH)
