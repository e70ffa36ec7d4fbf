cmake_minimum_required(VERSION 3.21)
project(npcd VERSION 0.1.0 LANGUAGES C CXX)

option(NPCD_TESTS "Build the tests and benchmarks" OFF)
option(NPCD_WERROR "Treat compiler warnings as errors" OFF)
set(NPCD_SANITIZE "" CACHE STRING "What to pass to -fsanitize=")

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

# Assertions stay on in every build. Fused multiply-add would make results differ from one processor to the next.
add_compile_options(-UNDEBUG -ffp-contract=off -fno-math-errno -g)
add_compile_options(-Wall -Wextra -Wshadow -Wconversion -Wdouble-promotion -Wvla -Wno-missing-field-initializers
    $<$<COMPILE_LANGUAGE:C>:-Wmissing-prototypes>)
if(NPCD_WERROR)
    add_compile_options(-Werror)
endif()
if(NPCD_SANITIZE)
    add_compile_options(-fsanitize=${NPCD_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${NPCD_SANITIZE})
endif()
include_directories("${PROJECT_SOURCE_DIR}")
include_directories(SYSTEM "${PROJECT_BINARY_DIR}/generated")

find_package(PkgConfig REQUIRED)
find_program(PROTOC_C protoc-c REQUIRED)
pkg_check_modules(PROTOBUF_C REQUIRED IMPORTED_TARGET GLOBAL libprotobuf-c)

# Compiles NAME.proto in the current folder into `target`. Its header is included by the same path, as NAME.pb-c.h.
function(npcd_add_proto target name)
    file(RELATIVE_PATH stem "${PROJECT_SOURCE_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}/${name}")
    set(generated "${PROJECT_BINARY_DIR}/generated/${stem}.pb-c")
    file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/generated")
    add_custom_command(OUTPUT "${generated}.c" "${generated}.h"
        COMMAND "${PROTOC_C}" "--c_out=${PROJECT_BINARY_DIR}/generated" "${stem}.proto"
        WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
        DEPENDS "${name}.proto" VERBATIM)
    target_sources(${target} PRIVATE "${generated}.c" "${generated}.h")
    target_link_libraries(${target} PUBLIC PkgConfig::PROTOBUF_C)
endfunction()

add_subdirectory(world)
add_subdirectory(ai)
add_subdirectory(config)
add_subdirectory(proto)
add_subdirectory(server)
if(NPCD_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
