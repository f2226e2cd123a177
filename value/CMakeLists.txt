addrfuzz_library(value USES addrfuzz_support ${Z3_LIBRARY})
target_include_directories(addrfuzz_value SYSTEM PRIVATE ${Z3_INCLUDE_DIR})
