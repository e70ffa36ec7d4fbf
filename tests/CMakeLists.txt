pkg_check_modules(CHECK REQUIRED IMPORTED_TARGET check)
find_library(DETOUR_CROWD_LIBRARY DetourCrowd REQUIRED)
find_program(TEST_PYTHON python3 HINTS /usr/bin REQUIRED) # the one that has the modules of deploy/packages

file(GLOB sources CONFIGURE_DEPENDS support/*.c support/*.cpp)
add_library(npcd_test_support STATIC ${sources})
target_include_directories(npcd_test_support SYSTEM PRIVATE "${RECAST_INCLUDE_DIR}")
target_link_libraries(npcd_test_support PUBLIC npcd_host PRIVATE "${DETOUR_CROWD_LIBRARY}" "${DETOUR_LIBRARY}")

file(GLOB sources CONFIGURE_DEPENDS bench/*.c)
add_executable(npcd-bench ${sources})
target_link_libraries(npcd-bench PRIVATE npcd_test_support)
target_link_options(npcd-bench PRIVATE LINKER:--wrap=interest_refresh)
set_source_files_properties(bench/battle.c PROPERTIES
    COMPILE_DEFINITIONS BATTLE_WORLD="${CMAKE_CURRENT_SOURCE_DIR}/scenarios/tactics/battle/world.yaml")

add_executable(npcd-marathon tools/marathon.c)
target_link_libraries(npcd-marathon PRIVATE npcd_test_support)

add_executable(npcd-reference reference/main.c)
target_link_libraries(npcd-reference PRIVATE npcd_host npcd_scenario)

file(GLOB sources CONFIGURE_DEPENDS unit/*.c)
add_executable(npcd-test ${sources})
target_link_libraries(npcd-test PRIVATE npcd_test_support PkgConfig::CHECK)
target_link_options(npcd-test PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc)
target_compile_options(npcd-test PRIVATE -Wno-double-promotion) # check's own macros promote

set_source_files_properties(unit/golden_test.c PROPERTIES
    COMPILE_DEFINITIONS GOLDEN_WIRE="${CMAKE_CURRENT_SOURCE_DIR}/golden/wire_v1.txt")

file(GLOB suites CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/unit" unit/*_test.c)
list(TRANSFORM suites REPLACE "_test\\.c$" "")
foreach(suite IN LISTS suites)
    add_test(NAME ${suite} COMMAND npcd-test ${suite})
endforeach()

# Public levels are not part of the project. The tests that use them are skipped where they are absent.
set(NPCD_TEST_DATA "${PROJECT_SOURCE_DIR}/../shared/data" CACHE PATH "A folder with levels/ and movingai/")
target_compile_definitions(npcd-bench PRIVATE TEST_DATA="${NPCD_TEST_DATA}")
set_source_files_properties(unit/public_sight_test.c PROPERTIES COMPILE_DEFINITIONS TEST_DATA="${NPCD_TEST_DATA}")
set_tests_properties(public_sight PROPERTIES SKIP_REGULAR_EXPRESSION "skipped:")
file(GLOB scripts CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/e2e" e2e/*_test.py)
list(TRANSFORM scripts REPLACE "_test\\.py$" "")
foreach(script IN LISTS scripts)
    add_test(NAME ${script} COMMAND "${TEST_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/e2e/${script}_test.py")
    set_tests_properties(${script} PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT
        "PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/support;TEST_BUILD=${PROJECT_BINARY_DIR};TEST_DATA=${NPCD_TEST_DATA}")
endforeach()

# Each file of scenarios is a test, labelled with its folder.
file(GLOB scenarios CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/scenarios" scenarios/*/*.yaml)
foreach(file IN LISTS scenarios)
    cmake_path(GET file PARENT_PATH folder)
    cmake_path(REMOVE_EXTENSION file OUTPUT_VARIABLE name)
    add_test(NAME ${name} COMMAND npcd test tests/scenarios/${file} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
    set_tests_properties(${name} PROPERTIES LABELS ${folder})
endforeach()
add_test(NAME demo/built_in COMMAND npcd test config/demo WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
set_tests_properties(demo/built_in PROPERTIES LABELS demo)

set_tests_properties(determinism host reload reload_brain reloader replication told serve bots scenario checkpoint replay
    agones match stopping log metrics link_session PROPERTIES LABELS threads)
set_tests_properties(inspector_connection inspector_edit inspector_link inspector_play inspector_watch PROPERTIES LABELS inspector)

# Scripts, the link and outside models.
get_directory_property(extending TESTS)
list(FILTER extending INCLUDE REGEX "^(lua_|link|game_link|scripts|characters|talks|intents)")
set_property(TEST ${extending} APPEND PROPERTY LABELS extend)

add_subdirectory(fuzz)
