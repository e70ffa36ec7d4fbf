# This folder stands alone: a game can add_subdirectory() it, under the name proto, and link npcd_client.
find_package(PkgConfig REQUIRED)
find_program(PROTOC_C protoc-c REQUIRED)
pkg_check_modules(PROTOBUF_C REQUIRED IMPORTED_TARGET GLOBAL libprotobuf-c)
pkg_check_modules(SODIUM REQUIRED IMPORTED_TARGET GLOBAL libsodium)
pkg_check_modules(ENET REQUIRED IMPORTED_TARGET GLOBAL libenet)

# Compiles STEM.proto into `target`. STEM is a path from the folder above this one, and so is STEM.pb-c.h.
function(npcd_add_proto target stem)
    get_filename_component(root "${CMAKE_CURRENT_FUNCTION_LIST_DIR}" DIRECTORY)
    set(folder "${CMAKE_BINARY_DIR}/generated")
    set(generated "${folder}/${stem}.pb-c.c" "${folder}/${stem}.pb-c.h")
    file(MAKE_DIRECTORY "${folder}")
    add_custom_command(OUTPUT ${generated}
        COMMAND "${PROTOC_C}" "--c_out=${folder}" "${stem}.proto"
        WORKING_DIRECTORY "${root}"
        DEPENDS "${root}/${stem}.proto" VERBATIM)
    target_sources(${target} PRIVATE ${generated})
    target_include_directories(${target} PUBLIC "${root}")
    target_include_directories(${target} SYSTEM PUBLIC "${folder}")
    target_link_libraries(${target} PUBLIC PkgConfig::PROTOBUF_C)
endfunction()

add_library(npcd_proto STATIC avatar.c codec.c groups.c keys.c protocol.c seal.c)
npcd_add_proto(npcd_proto proto/npcd)
target_link_libraries(npcd_proto PUBLIC m PkgConfig::SODIUM)

file(GLOB sources CONFIGURE_DEPENDS client/*.c)
add_library(npcd_client STATIC ${sources})
target_link_libraries(npcd_client PUBLIC npcd_proto PRIVATE PkgConfig::ENET)

set_target_properties(npcd_proto npcd_client PROPERTIES C_STANDARD 11 C_EXTENSIONS OFF)
