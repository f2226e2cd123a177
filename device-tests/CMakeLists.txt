# The runner is a program of its own, and only its file formats are part of the library.
addrfuzz_library(device EXCLUDE "^stand-in/|^runner/(child|gpu|main)"
                 USES addrfuzz_fuzz addrfuzz_triage)
find_program(ADDRFUZZ_LLD ld.lld HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
set_property(SOURCE staging.cpp PROPERTY COMPILE_DEFINITIONS ADDRFUZZ_LLD="${ADDRFUZZ_LLD}")

add_subdirectory(runner)
if(TARGET addrfuzz-runner)
  addrfuzz_program(addrfuzz-runner)
endif()

if(ADDRFUZZ_TESTS AND TARGET addrfuzz_runner)
  # The runner's own code, linked with the stand-in in place of HIP. It is never installed.
  file(GLOB stand_in CONFIGURE_DEPENDS stand-in/*.cpp)
  add_executable(simulated-runner ${stand_in})
  target_link_libraries(simulated-runner PRIVATE addrfuzz_runner addrfuzz_oracle)
  target_compile_options(simulated-runner PRIVATE -O1)
  add_dependencies(device_test addrfuzz addrfuzz-runner simulated-runner)
endif()
