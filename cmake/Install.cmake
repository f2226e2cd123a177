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
