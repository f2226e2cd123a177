addrfuzz_library(fuzz EXCLUDE ^targets/ USES addrfuzz_triage)
add_subdirectory(targets)
