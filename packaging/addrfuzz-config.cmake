# find_package(addrfuzz) gives the reference selector as the target addrfuzz::selector.
if(TARGET addrfuzz::selector)
  return()
endif()
# LLVM's CMake package probes the system with a C compiler.
enable_language(C)
include(${CMAKE_CURRENT_LIST_DIR}/Dependencies.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/addrfuzz-targets.cmake)
