# The runner needs a C++17 compiler and HIP, nothing else, so this folder also builds alone.
cmake_minimum_required(VERSION 3.16)
project(addrfuzz-runner LANGUAGES CXX)

set(rocm ${ROCM_PATH} $ENV{ROCM_PATH} /opt/rocm)
find_path(HIP_INCLUDE_DIR hip/hip_runtime_api.h HINTS ${rocm} PATH_SUFFIXES include)
find_library(HIP_LIBRARY amdhip64 HINTS ${rocm} PATH_SUFFIXES lib lib64)
if(NOT HIP_INCLUDE_DIR OR NOT HIP_LIBRARY)
  if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
    message(FATAL_ERROR "HIP was not found. Set ROCM_PATH to the folder of ROCm.")
  endif()
  message(STATUS "HIP was not found, so addrfuzz-runner is not built")
  return()
endif()

set(CMAKE_CXX_STANDARD 17)
add_library(addrfuzz_runner OBJECT child.cpp gpu.cpp job.cpp main.cpp)
target_include_directories(addrfuzz_runner SYSTEM PUBLIC ${HIP_INCLUDE_DIR})
target_compile_definitions(addrfuzz_runner PUBLIC __HIP_PLATFORM_AMD__)

add_executable(addrfuzz-runner)
target_link_libraries(addrfuzz-runner PRIVATE addrfuzz_runner ${HIP_LIBRARY})
# conda-forge's HIP needs the newer C++ library that lies beside it.
get_filename_component(hip_library_dir ${HIP_LIBRARY} DIRECTORY)
target_link_directories(addrfuzz-runner PRIVATE ${hip_library_dir})
set_target_properties(addrfuzz-runner PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
