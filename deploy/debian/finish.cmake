# CPack runs this on the installed files before it packs them. It adds and moves what only Debian asks for.
get_filename_component(source "${CMAKE_CURRENT_LIST_DIR}/../.." ABSOLUTE)

function(compress file)
    execute_process(COMMAND gzip --best --no-name --force "${file}" COMMAND_ERROR_IS_FATAL ANY)
endfunction()

function(add_documents root package)
    set(folder "${root}/usr/share/doc/${package}")
    configure_file("${source}/LICENSE" "${folder}/copyright" COPYONLY)
    string(TIMESTAMP date "%a, %d %b %Y %H:%M:%S +0000" UTC)
    file(WRITE "${folder}/changelog" "npcd (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium\n\n"
        "  * Built from npcd ${CPACK_PACKAGE_VERSION}, whose Git history lists the changes.\n\n"
        " -- ${CPACK_PACKAGE_CONTACT}  ${date}\n")
    compress("${folder}/changelog")
endfunction()

set(server "${CPACK_TEMPORARY_DIRECTORY}/server")
file(MAKE_DIRECTORY "${server}/etc/npcd")
file(RENAME "${server}/usr/share/npcd/npcd.env" "${server}/etc/npcd/npcd.env")
file(REMOVE_RECURSE "${server}/usr/share/npcd" "${server}/usr/share/doc/npcd/LICENSE")
file(CREATE_LINK copyright "${server}/usr/share/doc/npcd/LICENSE" SYMBOLIC)
file(RENAME "${server}/usr/share/zsh/site-functions" "${server}/usr/share/zsh/vendor-completions")
if(EXISTS "${server}/usr/share/man/man1/npcd.1")
    compress("${server}/usr/share/man/man1/npcd.1")
endif()

foreach(component IN LISTS CPACK_COMPONENTS_ALL)
    string(TOUPPER "${component}" upper)
    set(root "${CPACK_TEMPORARY_DIRECTORY}/${component}")
    add_documents("${root}" "${CPACK_DEBIAN_${upper}_PACKAGE_NAME}")
    execute_process(COMMAND chmod -R u=rwX,go=rX "${root}" COMMAND_ERROR_IS_FATAL ANY) # whatever the umask is
endforeach()
