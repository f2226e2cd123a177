# Commands register themselves, so their files go straight into the program, not into a library.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(addrfuzz ${sources})
target_link_libraries(addrfuzz PRIVATE addrfuzz_device)
addrfuzz_program(addrfuzz)
# Optimising CLI11 would double the slowest compile, to parse a dozen words faster.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0
                            COMPILE_DEFINITIONS ADDRFUZZ_VERSION="${PROJECT_VERSION}")

if(ADDRFUZZ_TESTS)
  file(GLOB tests CONFIGURE_DEPENDS tests/*.cpp)
  add_executable(cli_test ${tests})
  target_link_libraries(cli_test PRIVATE addrfuzz_fuzz GTest::gmock_main)
  target_compile_options(cli_test PRIVATE -O0)
  add_dependencies(cli_test addrfuzz)
  add_test(NAME cli COMMAND cli_test WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endif()
