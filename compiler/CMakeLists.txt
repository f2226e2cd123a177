addrfuzz_library(compiler USES addrfuzz_oracle)
