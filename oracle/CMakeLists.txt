addrfuzz_library(oracle USES addrfuzz_value addrfuzz_isa)
