# For a fork of llvm-project: copy this file to .github/workflows/, and set the repository variable
# ADDRFUZZ_REPOSITORY to the owner/name that holds addrfuzz.
#
# Each night resumes one campaign, which the cache keeps. The job fails on a miscompile or a crash
# that .github/addrfuzz-baseline.json does not list. To start or update that file, copy
# baseline.json from the job's artifact.
name: addrfuzz

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency: addrfuzz

jobs:
  fuzz:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 300
    defaults:
      run:
        shell: bash
    env:
      CCACHE_DIR: /tmp/ccache
    steps:
      - name: Install the tools that build llc
        run: |
          apt-get update
          apt-get install -y --no-install-recommends \
            ca-certificates ccache clang-22 cmake git lld-22 ninja-build python3 zstd
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.ADDRFUZZ_REPOSITORY }}
          path: addrfuzz
      - uses: actions/cache/restore@v4
        with:
          path: |
            campaign
            /tmp/ccache
          key: addrfuzz-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: addrfuzz-

      - name: Build llc
        run: |
          cmake -S llvm -B build -G Ninja -DCMAKE_BUILD_TYPE=Release \
            -DCMAKE_C_COMPILER=clang-22 -DCMAKE_CXX_COMPILER=clang++-22 -DLLVM_USE_LINKER=lld \
            -DCMAKE_CXX_COMPILER_LAUNCHER=ccache \
            -DLLVM_TARGETS_TO_BUILD=AMDGPU -DLLVM_ENABLE_ASSERTIONS=ON
          ninja -C build llc opt

      - name: Fuzz
        run: |
          gate=(--fail-on "miscompile,crash")
          if [[ -f .github/addrfuzz-baseline.json ]]; then
            gate+=(--baseline .github/addrfuzz-baseline.json)
          fi
          status=0
          addrfuzz/run fuzz --llc build/bin/llc --out campaign --time 1800 "${gate[@]}" || status=$?
          addrfuzz/run report campaign "${gate[@]}" || true
          exit "$status"

      - uses: actions/cache/save@v4
        if: ${{ !cancelled() }}
        with:
          path: |
            campaign
            /tmp/ccache
          key: addrfuzz-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: addrfuzz
          path: |
            campaign/report
            campaign/*.json
            campaign/junit.xml
