// Every address mode, with the least and the greatest immediate that the manuals allow.
#include "device-tests/probes/accesses.h"

namespace addrfuzz::device {
namespace {

using enum Generation;

constexpr auto from = GenerationSet::from;
constexpr auto between = GenerationSet::between;
constexpr GenerationSet all = from(Gfx8);
constexpr GenerationSet bufferScratch = between(Gfx8, Gfx90a) | between(Gfx10_1, Gfx10_3);
constexpr GenerationSet bothScratchRegisters = GenerationSet{Gfx942, Gfx950} | from(Gfx11);

/// The greatest dword offset below 2 to the power of the bits that the field has for magnitude.
int64_t greatest(const KernelText &kernel, unsigned usually, unsigned onGfx10) {
  const unsigned bits = kernel.isIn(from(Gfx12))          ? 23
                        : kernel.isIn({Gfx10_1, Gfx10_3}) ? onGfx10
                                                          : usually;
  return (int64_t{1} << bits) - 4;
}

int64_t scalarLimit(const KernelText &kernel) { return greatest(kernel, 20, 20); }
int64_t bufferLimit(const KernelText &kernel) { return greatest(kernel, 12, 12); }
int64_t segmentLimit(const KernelText &kernel) { return greatest(kernel, 12, 11); }
int64_t leastBeside(int64_t limit) { return -limit - 4; }

void scalarModes(KernelText &k) {
  loadScalar(k, {.immediate = scalarLimit(k)});
  loadScalar(k, {.base = -0xffff'fff0LL, .scalar = 0xffff'fffc});
  if (k.isIn({Gfx8}))
    return;
  loadScalar(k, {.scalar = 0x20, .immediate = scalarLimit(k)});
  loadScalar(k, {.scalar = 0x100'0040, .immediate = leastBeside(scalarLimit(k))});
  loadScalar(k, {.base = -0x1'0000'0000LL, .scalar = 0xffff'fffc, .immediate = 0x84});
}

void scalarBufferModes(KernelText &k) {
  const BufferShape shape{.records = 0x100'0000};
  loadScalarBuffer(k, shape, {.immediate = scalarLimit(k)});
  loadScalarBuffer(k, shape, {.scalar = shape.records - 4});
  loadScalarBuffer(k, shape, {.scalar = shape.records});
  if (!k.isIn({Gfx8}))
    loadScalarBuffer(k, shape, {.scalar = 0x20, .immediate = scalarLimit(k)});
}

void bufferModes(KernelText &k) {
  const BufferShape raw{.records = 0x100'0000}, records{.records = 0x100'0000, .stride = 0x3ffc};
  loadBuffer(k, raw, {.immediate = bufferLimit(k)});
  loadBuffer(k, raw, {.vector = 0x20, .immediate = bufferLimit(k)});
  loadBuffer(k, raw, {.vector = 0x20, .scalar = 0x40, .immediate = bufferLimit(k)});
  loadBuffer(k, raw, {.vector = raw.records - 8, .immediate = 4});
  loadBuffer(k, raw, {.vector = raw.records - 4, .immediate = 4});
  loadBuffer(k, records, {.index = 3, .immediate = 0xffc});
  loadBuffer(k, records, {.index = 3, .vector = 0x20, .scalar = 0x40, .immediate = 0xffc});
}

void segmentModes(KernelText &k, void (*load)(KernelText &, const Parts &), bool hasScalarBase) {
  for (const int64_t immediate : {segmentLimit(k), leastBeside(segmentLimit(k))}) {
    load(k, {.base = 0x20, .immediate = immediate});
    if (!hasScalarBase)
      continue;
    load(k, {.vector = 0, .immediate = immediate});
    load(k, {.base = -0x7fff'ffc0, .vector = 0x7fff'fffc, .immediate = immediate});
  }
}

void flatModes(KernelText &k) {
  if (k.isIn(from(Gfx12)))
    return segmentModes(k, loadFlat, k.isIn({Gfx1250}));
  loadFlat(k, {.base = 0x20, .immediate = k.isIn({Gfx8, Gfx10_1}) ? 0 : segmentLimit(k)});
}

void flatSharedMode(KernelText &k) {
  k.markLds(0x1'0000, {0x10, 0xfffc});
  loadFlatShared(k, {.base = 0x10});
  loadFlatShared(k, {.base = 0xfffc - 0x7fc, .immediate = 0x7fc});
}

/// The registers make up for the immediate, and only from gfx12 on may they be negative.
void scratchModes(KernelText &k) {
  constexpr int64_t far = 4096, near = 16;
  k.markScratch({near, far, 2044, 4092});
  const int64_t most = segmentLimit(k), least = leastBeside(most);
  for (const auto &[immediate, place] : {std::pair(most, far), std::pair(least, near)}) {
    if (immediate < 0 && k.isIn(between(Gfx9, Gfx950)))
      continue;
    loadScratch(k, {.vector = place - immediate, .immediate = immediate});
    loadScratch(k, {.scalar = place - immediate, .immediate = immediate});
    if (k.isIn(bothScratchRegisters))
      loadScratch(k, {.vector = place - immediate - 4, .scalar = 4, .immediate = immediate});
  }
  if (k.isIn(bothScratchRegisters | GenerationSet{Gfx10_3}))
    loadScratch(k, {.immediate = std::min<int64_t>(most, 4092)});
}

void scratchBufferModes(KernelText &k) {
  k.markScratch({4092, 8188});
  loadScratchBuffer(k, {.immediate = 4092});
  loadScratchBuffer(k, {.vector = 4096, .immediate = 4092});
}

void ldsModes(KernelText &k) {
  k.markLds(0x1'0000, {0, 4, 0x3fc, 0x400, 0xff00, 0xff04, 0xfffc});
  loadLds(k, {.vector = 0, .immediate = 0xfffc});
  loadLds(k, {.vector = 0xfffc});
  loadLdsPair(k, "ds_read2_b32", 4, "offset0:255");
  loadLdsPair(k, "ds_read2_b32", 0, "offset1:255");
  loadLdsPair(k, "ds_read2st64_b32", 4, "offset0:255");
  loadLdsPair(k, "ds_read2st64_b32", 0, "offset1:255");
}

void scaledModes(KernelText &k) {
  k.markScratch({64});
  loadScalar(k, {.scalar = 9, .immediate = 4, .scaled = true});
  loadGlobal(k, {.vector = -9, .immediate = 4, .scaled = true});
  loadFlat(k, {.vector = 11, .immediate = 4, .scaled = true});
  loadScratch(k, {.vector = 15, .immediate = 4, .scaled = true});
  loadScratch(k, {.vector = 13, .scalar = 8, .immediate = 4, .scaled = true});
}

} // namespace

std::vector<Probe> limitProbes(const Target &target) {
  static const std::vector<ProbeRow> rows = {
      {"smem", all, scalarModes},
      {"sbuffer", all, scalarBufferModes},
      {"buffer", all, bufferModes},
      {"global", from(Gfx9), [](KernelText &k) { segmentModes(k, loadGlobal, true); }},
      {"flat", all, flatModes},
      {"flat-to-lds", from(Gfx9), flatSharedMode},
      {"scratch", from(Gfx9), scratchModes},
      {"scratch-buffer", bufferScratch, scratchBufferModes},
      {"ds", all, ldsModes},
      {"scaled", {Gfx1250}, scaledModes},
  };
  return probesOf(rows, "limit", target);
}

} // namespace addrfuzz::device
