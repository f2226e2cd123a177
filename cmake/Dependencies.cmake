find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
add_library(addrfuzz::llvm INTERFACE IMPORTED)
target_include_directories(addrfuzz::llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
# A program with this property set links LLVM's static libraries itself.
target_link_libraries(addrfuzz::llvm INTERFACE "$<$<NOT:$<BOOL:$<TARGET_PROPERTY:LINKS_STATIC_LLVM>>>:LLVM>")

find_package(fmt REQUIRED)
find_package(Threads REQUIRED)
find_library(Z3_LIBRARY z3 REQUIRED)
find_path(Z3_INCLUDE_DIR z3++.h REQUIRED)

if(ADDRFUZZ_TESTS)
  enable_testing()
  find_package(GTest REQUIRED)
  find_package(benchmark REQUIRED)
endif()
