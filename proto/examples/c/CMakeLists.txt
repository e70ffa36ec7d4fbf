cmake_minimum_required(VERSION 3.21)
project(walk C)

find_package(npcd 0.1 REQUIRED)
add_executable(walk walk.c)
target_link_libraries(walk PRIVATE npcd::client)
