# What `cmake --install` and the Debian package hold. The build folder gets the same layout, since
# the programs look for each other and for their data relative to themselves.

set(data_folder share/addrfuzz)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${data_folder})
function(addrfuzz_data source name)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${source} ${PROJECT_BINARY_DIR}/${data_folder}/${name}
       SYMBOLIC)
  install(DIRECTORY ${source}/ DESTINATION ${data_folder}/${name} USE_SOURCE_PERMISSIONS
          PATTERN tests EXCLUDE)
endfunction()
addrfuzz_data(corpus corpus)
addrfuzz_data(fuzz/report/assets report)
addrfuzz_data(integrations integrations)
addrfuzz_data(device-tests/runner runner)

install(FILES README.md CHANGELOG.md DESTINATION share/doc/addrfuzz)
install(FILES LICENSE DESTINATION share/doc/addrfuzz RENAME copyright)
install(DIRECTORY docs DESTINATION share/doc/addrfuzz)
install(FILES packaging/addrfuzz.bash DESTINATION share/bash-completion/completions RENAME addrfuzz)

add_custom_command(OUTPUT addrfuzz.1 DEPENDS addrfuzz packaging/man-page.sh VERBATIM
                   COMMAND ${PROJECT_SOURCE_DIR}/packaging/man-page.sh $<TARGET_FILE:addrfuzz>
                           addrfuzz.1)
add_custom_target(man_page ALL DEPENDS addrfuzz.1)
install(FILES ${PROJECT_BINARY_DIR}/addrfuzz.1 DESTINATION share/man/man1)

# The selector, and the libraries under it, as a CMake package.
set(package_folder lib/cmake/addrfuzz)
foreach(library support value isa selector)
  set_target_properties(addrfuzz_${library} PROPERTIES EXPORT_NAME ${library})
  target_compile_features(addrfuzz_${library} INTERFACE cxx_std_23)
  install(TARGETS addrfuzz_${library} EXPORT addrfuzz-targets ARCHIVE DESTINATION lib
          INCLUDES DESTINATION include/addrfuzz)
  install(DIRECTORY ${library} DESTINATION include/addrfuzz FILES_MATCHING PATTERN *.h
          REGEX "/${library}/(tests|benchmarks|examples)$" EXCLUDE)
endforeach()
install(EXPORT addrfuzz-targets NAMESPACE addrfuzz:: DESTINATION ${package_folder})
include(CMakePackageConfigHelpers)
write_basic_package_version_file(addrfuzz-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES packaging/addrfuzz-config.cmake cmake/Dependencies.cmake
              ${PROJECT_BINARY_DIR}/addrfuzz-config-version.cmake DESTINATION ${package_folder})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The addrfuzz maintainers" CACHE STRING "Who answers for the package")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "differential fuzzer for LLVM's AMDGPU address selection")
set(CPACK_PACKAGE_DESCRIPTION "addrfuzz compiles LLVM IR with llc, runs the machine code on a model
of the GPU, and compares the results with what the IR means.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "llvm-22, lld-22")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "llvm-22-dev, libfmt-dev, libz3-dev")
include(CPack)
