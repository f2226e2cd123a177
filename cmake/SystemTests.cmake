# The tests that use the built programs as a user would: with signals, Slurm, a browser and dpkg.

find_package(Python3 REQUIRED)
file(GLOB scripts CONFIGURE_DEPENDS cli/tests/system/*_test.py)
foreach(script ${scripts})
  cmake_path(GET script STEM module)
  string(REPLACE _test "" name system_${module})
  add_test(NAME ${name} COMMAND Python3::Interpreter -B -m unittest -v ${module}
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/cli/tests/system)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT ADDRFUZZ_BUILD=${PROJECT_BINARY_DIR}
                                          TIMEOUT 600)
endforeach()
