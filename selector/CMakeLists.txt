addrfuzz_library(selector EXCLUDE "^examples/" USES addrfuzz_value addrfuzz_isa)

if(ADDRFUZZ_TESTS)
  add_executable(selector_example examples/select.cpp)
  target_link_libraries(selector_example PRIVATE addrfuzz_selector)
  add_test(NAME selector_example COMMAND selector_example)
  set_tests_properties(selector_example PROPERTIES PASS_REGULAR_EXPRESSION "global saddr, offset 64")
endif()
