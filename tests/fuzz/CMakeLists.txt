file(GLOB targets CONFIGURE_DEPENDS targets/*.c)
add_library(npcd_fuzz_targets STATIC ${targets} conversation.c orders.c project.c target.c yard.c)
npcd_add_proto(npcd_fuzz_targets tests/fuzz/inputs)
target_compile_definitions(npcd_fuzz_targets PUBLIC PROJECT_ROOT="${PROJECT_SOURCE_DIR}")
target_link_libraries(npcd_fuzz_targets PUBLIC npcd_test_support npcd_scenario PkgConfig::XXHASH PkgConfig::ENET)
target_link_options(npcd_fuzz_targets PUBLIC
    LINKER:--wrap=http_header,--wrap=http_answer_waiting,--wrap=lws_hdr_copy_fragment) # see targets/admin.c

add_executable(npcd-fuzz-replay replay.c)
target_link_libraries(npcd-fuzz-replay PRIVATE npcd_fuzz_targets)

# Every build compiles the engine, so that it is kept up and linted, but only the preset `fuzz` can link it.
file(GLOB sources CONFIGURE_DEPENDS engine/*.c)
add_library(npcd_fuzz_engine OBJECT ${sources})
target_link_libraries(npcd_fuzz_engine PUBLIC npcd_fuzz_targets)
if(NPCD_SANITIZE MATCHES fuzzer)
    target_compile_options(npcd_fuzz_engine PRIVATE -fno-sanitize=fuzzer-no-link)
    add_executable(npcd-fuzz)
    target_link_libraries(npcd-fuzz PRIVATE npcd_fuzz_engine)
    target_link_options(npcd-fuzz PRIVATE -fsanitize=fuzzer)
endif()

foreach(target session client datagram token admin link reply world scenario tree expression script pattern obj grid_map
        gltf navmesh baked_level checkpoint recording)
    add_test(NAME fuzz/${target} COMMAND npcd-fuzz-replay ${target})
    set_tests_properties(fuzz/${target} PROPERTIES LABELS fuzz)
endforeach()
