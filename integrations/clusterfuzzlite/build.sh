#!/usr/bin/env bash
# Builds the libFuzzer targets by OSS-Fuzz's conventions. Run it in the checkout: build.sh [NAME...]
set -euo pipefail

# The llvm target is left out: it sets breakpoints of its own in code that no sanitizer instruments.
(($#)) || set -- reference case instruction code_object

# The packaged LLVM, fmt and Z3 are built with libstdc++.
export CXXFLAGS=${CXXFLAGS//-stdlib=libc++/}
cmake -S . -B "$WORK/build" -G Ninja -DADDRFUZZ_TESTS=OFF \
  -DCMAKE_EXE_LINKER_FLAGS="-Wl,--disable-new-dtags,-rpath,'\$ORIGIN/lib'"

mkdir -p "$OUT/lib"
for name; do
  target=addrfuzz_${name}_fuzzer
  ninja -C "$WORK/build" "$target"
  cp "$WORK/build/bin/$target" "$OUT"
  # The image that runs the targets has only the C library.
  ldd "$OUT/$target" | awk '$3 ~ /^\// && $1 !~ /^lib(c|m|dl|rt|pthread|resolv)\.so/ { print $3 }' |
    xargs -r cp -u -t "$OUT/lib"
done

(cd corpus/seeds && cmake -E tar cf "$OUT/addrfuzz_reference_fuzzer_seed_corpus.zip" --format=zip -- *)
cp fuzz/targets/instruction.dict "$OUT/addrfuzz_instruction_fuzzer.dict"
