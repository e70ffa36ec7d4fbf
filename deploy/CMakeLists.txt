# What `cmake --install` installs of the server, as the component `server`. proto/cmake/install.cmake has the client's.
include(GNUInstallDirs)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME server)
set(data "${CMAKE_INSTALL_DATADIR}")

install(TARGETS npcd)

# npcd prints its own manual page. It cannot be relied on to run here if it is for another processor, or is sanitized.
if(NOT NPCD_SANITIZE AND (NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR))
    add_custom_command(OUTPUT npcd.1 COMMAND npcd --manual > npcd.1 DEPENDS npcd VERBATIM)
    add_custom_target(npcd_manual ALL DEPENDS npcd.1)
    install(FILES "${CMAKE_CURRENT_BINARY_DIR}/npcd.1" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
endif()

install(FILES completion/npcd.bash DESTINATION "${data}/bash-completion/completions" RENAME npcd)
install(FILES completion/_npcd DESTINATION "${data}/zsh/site-functions")
install(FILES completion/npcd.fish DESTINATION "${data}/fish/vendor_completions.d")

# systemd looks under lib, wherever libraries go.
install(FILES systemd/npcd.service DESTINATION lib/systemd/system)
install(FILES systemd/npcd.sysusers DESTINATION lib/sysusers.d RENAME npcd.conf)
install(FILES systemd/npcd.env DESTINATION "${data}/npcd")

install(FILES ../README.md ../LICENSE DESTINATION "${data}/doc/npcd")
install(DIRECTORY ../docs DESTINATION "${data}/doc/npcd")

include(debian/packages.cmake)
