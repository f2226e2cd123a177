# The image in which ClusterFuzzLite builds the libFuzzer targets.
FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04

# Ubuntu's own LLVM is older than 22, so it comes from the LLVM project's packages.
ADD --chmod=644 https://apt.llvm.org/llvm-snapshot.gpg.key /etc/apt/trusted.gpg.d/llvm.asc
RUN echo 'deb https://apt.llvm.org/noble/ llvm-toolchain-noble-22 main' >/etc/apt/sources.list.d/llvm.list && \
    apt-get update && \
    apt-get install -y --no-install-recommends ninja-build lld-22 llvm-22-dev libcli11-dev \
      libfmt-dev libstdc++-13-dev libz3-dev libzstd-dev zlib1g-dev

COPY . $SRC/addrfuzz
WORKDIR $SRC/addrfuzz
COPY .clusterfuzzlite/build.sh $SRC/
