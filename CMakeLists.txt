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

find_package(PkgConfig REQUIRED)

add_subdirectory(proto)
add_subdirectory(world)
add_subdirectory(ai)
add_subdirectory(config)
add_subdirectory(server)
if(NPCD_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
