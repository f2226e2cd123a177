# It times whole campaigns, so it is a program of its own and not a Google Benchmark.
add_executable(addrfuzz_benchmark main.cpp proofs.cpp rates.cpp rediscovery.cpp)
target_link_libraries(addrfuzz_benchmark PRIVATE addrfuzz_fuzz)
target_compile_options(addrfuzz_benchmark PRIVATE -O1)
add_dependencies(addrfuzz_benchmark addrfuzz addrfuzz_reference_fuzzer)

add_executable(reference_benchmark reference_benchmark.cpp)
target_link_libraries(reference_benchmark PRIVATE addrfuzz_fuzz benchmark::benchmark_main)
