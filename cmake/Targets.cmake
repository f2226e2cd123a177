# Every folder is one library. Its tests lie in tests/ folders and its benchmarks in benchmarks/.

add_compile_options(-Wall -Wextra -Wshadow -Wimplicit-fallthrough -Werror
                    -Wno-missing-field-initializers)
add_link_options(-fuse-ld=lld LINKER:--as-needed)

# addrfuzz_library(NAME [EXCLUDE regex] [USES library...]) builds the current folder as addrfuzz_NAME.
function(addrfuzz_library name)
  cmake_parse_arguments(arg "" "EXCLUDE" "USES" ${ARGN})
  file(GLOB_RECURSE all RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.cpp)
  if(arg_EXCLUDE)
    list(FILTER all EXCLUDE REGEX "${arg_EXCLUDE}")
  endif()
  set(sources ${all})
  list(FILTER sources EXCLUDE REGEX "(^|/)(tests|benchmarks)/")
  add_library(addrfuzz_${name} STATIC ${sources})
  target_include_directories(addrfuzz_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  target_link_libraries(addrfuzz_${name} PUBLIC ${arg_USES})

  if(NOT ADDRFUZZ_TESTS)
    return()
  endif()
  set(tests ${all})
  list(FILTER tests INCLUDE REGEX "(^|/)tests/")
  if(tests)
    add_executable(${name}_test ${tests})
    target_link_libraries(${name}_test PRIVATE addrfuzz_${name} GTest::gmock_main)
    # Tests spend their time in the libraries, so optimising them would only slow the build.
    target_compile_options(${name}_test PRIVATE -O0)
    add_test(NAME ${name} COMMAND ${name}_test WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  endif()
  set(benchmarks ${all})
  list(FILTER benchmarks INCLUDE REGEX "(^|/)benchmarks/")
  if(benchmarks)
    add_executable(${name}_benchmark ${benchmarks})
    target_link_libraries(${name}_benchmark PRIVATE addrfuzz_${name} benchmark::benchmark_main)
  endif()
endfunction()

# addrfuzz_program(TARGET...) marks executables that users get: `programs` builds them, and they are
# installed side by side.
add_custom_target(programs)
function(addrfuzz_program)
  add_dependencies(programs ${ARGN})
  install(TARGETS ${ARGN} RUNTIME DESTINATION bin)
endfunction()
