addrfuzz_library(isa USES addrfuzz_support)
