pkg_check_modules(PARSERS REQUIRED IMPORTED_TARGET GLOBAL yaml-0.1 expat jansson assimp)

# Builds the files that match a pattern under a folder into a target. See embed.cmake.
function(npcd_embed target name header root pattern)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE "${root}" "${root}/${pattern}")
    list(TRANSFORM files PREPEND "${root}/" OUTPUT_VARIABLE paths)
    set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embed.cmake")
    set(output "${PROJECT_BINARY_DIR}/generated/${target}_files.c")
    add_custom_command(OUTPUT "${output}"
        COMMAND "${CMAKE_COMMAND}" "-DNAME=${name}" "-DHEADER=${header}" "-DROOT=${root}" "-DFILES=${files}"
            "-DOUTPUT=${output}" -P "${script}"
        DEPENDS "${script}" ${paths} VERBATIM)
    target_sources(${target} PRIVATE "${output}")
endfunction()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(npcd_config STATIC ${sources})
npcd_embed(npcd_config BUILTIN config/builtin_files.h "${CMAKE_CURRENT_SOURCE_DIR}" "demo/*")
target_link_libraries(npcd_config PUBLIC npcd_ai PRIVATE PkgConfig::PARSERS PkgConfig::XXHASH)
