addrfuzz_library(support USES addrfuzz::llvm fmt::fmt)
