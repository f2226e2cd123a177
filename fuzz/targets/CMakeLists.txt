# The libFuzzer targets, and the programs that share their parts.
#
# As OSS-Fuzz asks, LIB_FUZZING_ENGINE names the engine, and CXX and CXXFLAGS the instrumentation.
# Without it, libFuzzer is the engine and only the code under test is compiled again with counters.
if(DEFINED ENV{LIB_FUZZING_ENGINE})
  set(ADDRFUZZ_FUZZING_ENGINE $ENV{LIB_FUZZING_ENGINE} CACHE STRING "What fuzz targets link")
endif()

# -fsanitize=fuzzer also hooks memcmp and its kin. That helps with a parser, but where an input is
# only a list of choices it teaches libFuzzer nothing, and doubles the time.
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-runtime-dir
                OUTPUT_VARIABLE clang_runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
find_library(libfuzzer_alone NAMES clang_rt.fuzzer clang_rt.fuzzer-${CMAKE_SYSTEM_PROCESSOR}
             PATHS ${clang_runtime} ${clang_runtime}/../linux NO_DEFAULT_PATH)

# addrfuzz_fuzzer(NAME [IGNORES_COMPARISONS] [COUNTS source...] [USES library...]) builds
# addrfuzz_NAME_fuzzer.
function(addrfuzz_fuzzer name)
  cmake_parse_arguments(arg "IGNORES_COMPARISONS" "" "COUNTS;USES" ${ARGN})
  set(program addrfuzz_${name}_fuzzer)
  add_executable(${program} ${name}_fuzzer.cpp)
  target_link_libraries(${program} PRIVATE ${arg_USES})
  if(ADDRFUZZ_FUZZING_ENGINE)
    target_link_libraries(${program} PRIVATE ${ADDRFUZZ_FUZZING_ENGINE})
    return()
  endif()
  # These objects are linked first, so the libraries' own copies are left out.
  target_sources(${program} PRIVATE ${arg_COUNTS})
  target_compile_options(${program} PRIVATE -fsanitize-coverage=inline-8bit-counters,pc-table)
  set_property(SOURCE ${name}_fuzzer.cpp PROPERTY COMPILE_DEFINITIONS ADDRFUZZ_LINKS_LIBFUZZER)
  if(arg_IGNORES_COMPARISONS AND EXISTS "${libfuzzer_alone}")
    target_link_libraries(${program} PRIVATE ${libfuzzer_alone})
  else()
    target_link_options(${program} PRIVATE -fsanitize=fuzzer)
  endif()
endfunction()

# addrfuzz_fuzzer_test(NAME RUNS [seeds...]) runs one briefly, and leaves the seeds as they are.
function(addrfuzz_fuzzer_test name runs)
  if(ADDRFUZZ_TESTS)
    set(found ${CMAKE_CURRENT_BINARY_DIR}/${name}-corpus)
    add_test(NAME ${name}_fuzzer COMMAND sh -c [[rm -rf "$1" && mkdir "$1" && exec "$0" "$@"]]
             $<TARGET_FILE:addrfuzz_${name}_fuzzer> ${found} ${ARGN} -seed=1 -runs=${runs} -verbosity=0)
  endif()
endfunction()

set(root ${PROJECT_SOURCE_DIR})

file(GLOB_RECURSE reference_sources CONFIGURE_DEPENDS ${root}/selector/*.cpp ${root}/fuzz/generator/*.cpp)
list(FILTER reference_sources EXCLUDE REGEX "/(tests|examples|benchmarks)/[^/]*$|trial_run.cpp$")
addrfuzz_fuzzer(reference IGNORES_COMPARISONS COUNTS ${reference_sources} USES addrfuzz_fuzz)
addrfuzz_program(addrfuzz_reference_fuzzer) # `fuzz` runs it.
addrfuzz_fuzzer_test(reference 600 ${root}/corpus/seeds)

add_executable(addrfuzz_reference_check reference_check.cpp)
target_link_libraries(addrfuzz_reference_check PRIVATE addrfuzz_fuzz)

file(GLOB case_sources CONFIGURE_DEPENDS ${root}/oracle/case/*.cpp)
addrfuzz_fuzzer(case COUNTS ${case_sources} USES addrfuzz_oracle)
addrfuzz_fuzzer_test(case 20000 ${CMAKE_CURRENT_BINARY_DIR}/case-seeds)

addrfuzz_fuzzer(instruction COUNTS ${root}/isa/instruction.cpp USES addrfuzz_isa)
addrfuzz_fuzzer_test(instruction 200000 -dict=${CMAKE_CURRENT_SOURCE_DIR}/instruction.dict)

addrfuzz_fuzzer(code_object COUNTS ${root}/isa/code_object.cpp ${root}/isa/elf_image.cpp USES addrfuzz_isa)
addrfuzz_fuzzer_test(code_object 5000 ${CMAKE_CURRENT_BINARY_DIR}/code_object-seeds)

if(ADDRFUZZ_TESTS)
  add_test(NAME parser_seeds COMMAND sh -c
           [[mkdir -p case-seeds code_object-seeds &&
             "$0" gen --single-access --family ds --mcpu gfx1100 > case-seeds/ds &&
             "$0" gen --single-access --family buffer > case-seeds/buffer &&
             "$1" -mcpu=gfx1100 -filetype=obj case-seeds/ds -o code_object-seeds/ds]]
           $<TARGET_FILE:addrfuzz> ${LLVM_TOOLS_BINARY_DIR}/llc)
  set_tests_properties(parser_seeds PROPERTIES FIXTURES_SETUP parser_seeds)
  set_tests_properties(case_fuzzer code_object_fuzzer PROPERTIES FIXTURES_REQUIRED parser_seeds)
endif()

# Breakpoints need the symbols that only LLVM's static libraries keep, and are written for x86-64.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  llvm_map_components_to_libnames(static_llvm AMDGPUCodeGen AMDGPUAsmParser AMDGPUDisassembler
                                  X86Desc X86Disassembler X86Info IRReader)
  add_library(addrfuzz_linked_llvm STATIC linked_llvm.cpp block_coverage.cpp)
  target_link_libraries(addrfuzz_linked_llvm PUBLIC addrfuzz_fuzz ${static_llvm})
  # A function that was inlined into all its callers leaves a copy that nothing can reach.
  target_link_options(addrfuzz_linked_llvm INTERFACE LINKER:--gc-sections)

  add_executable(addrfuzz_llvm_coverage llvm_coverage.cpp)
  target_link_libraries(addrfuzz_llvm_coverage PRIVATE addrfuzz_linked_llvm)
  addrfuzz_fuzzer(llvm IGNORES_COMPARISONS USES addrfuzz_linked_llvm)
  set_target_properties(addrfuzz_llvm_coverage addrfuzz_llvm_fuzzer PROPERTIES LINKS_STATIC_LLVM ON)
  if(ADDRFUZZ_TESTS)
    add_test(NAME llvm_coverage COMMAND addrfuzz_llvm_coverage --kernels 100)
    set_tests_properties(llvm_coverage PROPERTIES PASS_REGULAR_EXPRESSION "blocks \\([3-9][0-9]\\.[0-9]%\\)")
    # LLVM 22 has bugs that this finds within a few hundred inputs, and prints as a case.
    addrfuzz_fuzzer_test(llvm 3000 -len_control=0 -artifact_prefix=${CMAKE_CURRENT_BINARY_DIR}/llvm-corpus/)
    set_tests_properties(llvm_fuzzer PROPERTIES PASS_REGULAR_EXPRESSION ";> addrfuzz case 1")
  endif()
endif()
