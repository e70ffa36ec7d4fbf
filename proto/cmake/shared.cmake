# The shared library, of the same objects as the static ones. It exports the functions that the public headers declare.
add_library(npcd_client_shared SHARED $<TARGET_OBJECTS:npcd_proto> $<TARGET_OBJECTS:npcd_client>)
add_library(npcd::client_shared ALIAS npcd_client_shared)
add_dependencies(npcd_client_shared npcd_client)
target_include_directories(npcd_client_shared INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/..>")
target_link_libraries(npcd_client_shared
    PRIVATE PkgConfig::ENET PkgConfig::PROTOBUF_C PkgConfig::SODIUM ${system_libraries})
set_target_properties(npcd_client_shared PROPERTIES
    OUTPUT_NAME npcd_client
    LINKER_LANGUAGE C
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

set(functions "")
foreach(header IN LISTS public_headers)
    file(STRINGS "${header}" declarations REGEX "^[A-Za-z].*[ *]npcd_[a-z0-9_]+\\(")
    list(FILTER declarations EXCLUDE REGEX "^static ")
    string(REGEX MATCHALL "npcd_[a-z0-9_]+\\(" names "${declarations}")
    string(REPLACE "(" "" names "${names}")
    list(APPEND functions ${names})
endforeach()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${public_headers})

if(WIN32)
    set(exports "${PROJECT_BINARY_DIR}/exports.def")
    list(JOIN functions "\n" lines)
    file(GENERATE OUTPUT "${exports}" CONTENT "EXPORTS\n${lines}\n")
    target_sources(npcd_client_shared PRIVATE "${exports}")
    set_target_properties(npcd_client_shared PROPERTIES PREFIX "") # the name that C# and LuaJIT look for
    if(MSVC)
        set_target_properties(npcd_client_shared PROPERTIES IMPORT_SUFFIX ".dll.lib") # the static one is .lib
    endif()
elseif(APPLE)
    set(exports "${PROJECT_BINARY_DIR}/exports.txt")
    list(JOIN functions "\n_" lines)
    file(GENERATE OUTPUT "${exports}" CONTENT "_${lines}\n")
    target_link_options(npcd_client_shared PRIVATE "LINKER:-exported_symbols_list,${exports}")
else()
    set(exports "${PROJECT_BINARY_DIR}/exports.map")
    list(JOIN functions ";\n" lines)
    file(GENERATE OUTPUT "${exports}" CONTENT "{\nglobal:\n${lines};\nlocal: *;\n};\n")
    target_link_options(npcd_client_shared PRIVATE "LINKER:--version-script=${exports}")
endif()
set_target_properties(npcd_client_shared PROPERTIES LINK_DEPENDS "${exports}")
