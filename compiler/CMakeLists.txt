addrfuzz_library(compiler EXCLUDE ^fork_server/ USES addrfuzz_oracle addrfuzz_selector)

# It is loaded into the user's llc, so it takes no sanitizer from the build.
add_library(addrfuzz_fork_server MODULE fork_server/preload.cpp)
target_include_directories(addrfuzz_fork_server PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_options(addrfuzz_fork_server PRIVATE -fno-sanitize=all -fno-exceptions)
target_link_options(addrfuzz_fork_server PRIVATE -fno-sanitize=all -nostdlib++)
target_link_libraries(addrfuzz_fork_server PRIVATE ${CMAKE_DL_LIBS})
set(server_folder lib/addrfuzz)
set_target_properties(addrfuzz_fork_server PROPERTIES
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${server_folder})
install(TARGETS addrfuzz_fork_server LIBRARY DESTINATION ${server_folder})
add_dependencies(addrfuzz_compiler addrfuzz_fork_server)
set_source_files_properties(warm_program.cpp PROPERTIES COMPILE_DEFINITIONS
                            ADDRFUZZ_FORK_SERVER="../${server_folder}/libaddrfuzz_fork_server.so")
