#!/bin/sh
# Builds the runner against this machine's ROCm and runs the bundle that it lies in.
# Arguments go to the runner; try --help. ROCM_PATH and CXX are honoured.
set -eu
runner=$(dirname "$(readlink -f "$0")")
rocm=${ROCM_PATH:-/opt/rocm}
"${CXX:-c++}" -std=c++17 -O1 -D__HIP_PLATFORM_AMD__ -I"$rocm/include" "$runner"/*.cpp \
  -L"$rocm/lib" -Wl,-rpath,"$rocm/lib" -lamdhip64 -o "$runner/addrfuzz-runner"
exec "$runner/addrfuzz-runner" "$@" "$runner/.."
