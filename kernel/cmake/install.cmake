include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/orrery)
install(TARGETS orrery EXPORT orrery-targets)
install(EXPORT orrery-targets NAMESPACE orrery:: DESTINATION ${package_dir})
install(DIRECTORY include/orrery TYPE INCLUDE)

configure_package_config_file(kernel/cmake/orrery-config.cmake.in orrery-config.cmake
  INSTALL_DESTINATION ${package_dir})
write_basic_package_version_file(orrery-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES
  ${PROJECT_BINARY_DIR}/orrery-config.cmake
  ${PROJECT_BINARY_DIR}/orrery-config-version.cmake
  DESTINATION ${package_dir})
