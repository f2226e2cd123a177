addrfuzz_library(triage USES addrfuzz_compiler)
