# The client library. This folder stands alone: build and install it, or add_subdirectory() it to a game.
# Either way, link npcd::client, which is static, or npcd::client_shared.
cmake_minimum_required(VERSION 3.21)
project(npcd_client VERSION 0.1.0 LANGUAGES C)

option(NPCD_INSTALL_CLIENT "Install the client library" ${PROJECT_IS_TOP_LEVEL})

cmake_path(GET PROJECT_SOURCE_DIR FILENAME folder_name)
if(NOT folder_name STREQUAL "proto")
    message(FATAL_ERROR "This folder must be named proto, as its files include each other by that name")
endif()
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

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
    target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${root}>")
    target_include_directories(${target} SYSTEM PUBLIC "$<BUILD_INTERFACE:${folder}>")
    target_link_libraries(${target} PUBLIC PkgConfig::PROTOBUF_C)
endfunction()

if(WIN32)
    set(system_libraries ws2_32 winmm) # ENet's pkg-config file leaves these out
else()
    set(system_libraries m)
endif()
if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
    add_compile_options(-ffp-contract=off) # so that a predicted step rounds as the server's does
endif()
if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
    add_compile_options(-fno-semantic-interposition) # so that being position-independent costs no inlining
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(npcd_proto STATIC ${sources})
npcd_add_proto(npcd_proto proto/npcd)
target_link_libraries(npcd_proto PUBLIC PkgConfig::SODIUM ${system_libraries})

file(GLOB sources CONFIGURE_DEPENDS client/*.c)
add_library(npcd_client STATIC ${sources})
add_library(npcd::client ALIAS npcd_client)
target_link_libraries(npcd_client PUBLIC npcd_proto PRIVATE PkgConfig::ENET ${system_libraries})

set_target_properties(npcd_proto npcd_client PROPERTIES C_STANDARD 11 C_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON)

set(public_headers avatar.h keys.h protocol.h client/client.h client/session.h)
include(cmake/shared.cmake)
if(NPCD_INSTALL_CLIENT)
    include(cmake/install.cmake)
endif()
