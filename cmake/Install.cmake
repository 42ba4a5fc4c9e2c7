# What `cmake --install` and CPack deliver: the command with its manual and examples (component `command`),
# and the runtime as a CMake package (component `dev`).
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS hint COMPONENT command)
set(completions ${PROJECT_BINARY_DIR}/completions)
install(FILES ${completions}/hint DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions COMPONENT command)
install(FILES ${completions}/_hint DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions COMPONENT command)
install(FILES ${completions}/hint.fish DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d COMPONENT command)
install(DIRECTORY examples specs DESTINATION ${CMAKE_INSTALL_DATADIR}/hint COMPONENT command
        REGEX "__pycache__|hint-out" EXCLUDE)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT command)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT command)

get_directory_property(runtime_targets DIRECTORY runtime BUILDSYSTEM_TARGETS)
add_library(hint_runtime INTERFACE)
target_link_libraries(hint_runtime INTERFACE hint_report)
target_compile_features(hint_runtime INTERFACE cxx_std_20)
set_target_properties(hint_runtime PROPERTIES EXPORT_NAME runtime)
add_library(hint::runtime ALIAS hint_runtime)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/hint)
install(TARGETS hint_runtime ${runtime_targets} EXPORT hint COMPONENT dev
        ARCHIVE DESTINATION ${CMAKE_INSTALL_LIBDIR}/hint COMPONENT dev
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/hint)
install(DIRECTORY runtime DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/hint COMPONENT dev FILES_MATCHING PATTERN *.h)
install(EXPORT hint NAMESPACE hint:: FILE Targets.cmake DESTINATION ${package_folder} COMPONENT dev)
write_basic_package_version_file(hint-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/hint-config.cmake cmake/Dependencies.cmake ${PROJECT_BINARY_DIR}/hint-config-version.cmake
        DESTINATION ${package_folder} COMPONENT dev)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The hint authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Sequence taggers that learn from few labels and stated knowledge")
set(CPACK_STRIP_FILES ON)
set(CPACK_COMPONENTS_ALL command dev)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMMAND_PACKAGE_NAME hint)
set(CPACK_DEBIAN_COMMAND_PACKAGE_SECTION science)
set(CPACK_DEBIAN_COMMAND_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_COMMAND_PACKAGE_RECOMMENDS git)
set(CPACK_DEBIAN_COMMAND_DESCRIPTION "The hint command, with its manual and examples.")
set(CPACK_DEBIAN_DEV_PACKAGE_NAME libhint-dev)
set(CPACK_DEBIAN_DEV_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_DEV_DESCRIPTION "The runtime's headers, static libraries and CMake package.")
string(JOIN ", " CPACK_DEBIAN_DEV_PACKAGE_DEPENDS
       pkg-config llvm-14-dev libncurses-dev libeigen3-dev nlohmann-json3-dev libhwy-dev libtbb-dev libre2-dev
       libicu-dev libarchive-dev libfmt-dev coinor-libcbc-dev libbz2-dev zlib1g-dev libpugixml-dev)
include(CPack)
