// A probe for each point on which sources disagree or are silent. Most are named after the rule
// that they settle; the rest check a choice that the emulator makes without offering readings.
#include "device-tests/probes/accesses.h"

#include <algorithm>

namespace addrfuzz::device {
namespace {

using enum Generation;
using Rows = std::vector<ProbeRow>;
using K = KernelText &;

constexpr auto from = GenerationSet::from;
constexpr auto between = GenerationSet::between;
constexpr GenerationSet all = from(Gfx8);
constexpr bool risky = true;
constexpr BufferShape small{.records = 256};

Rows scalarRows() {
  return {
      {"smem-low-bits", all,
       [](K k) {
         loadScalar(k, {.base = 2, .immediate = 2});
         loadScalar(k, {.base = 18, .scalar = 2});
         if (k.isIn({Gfx8}))
           return;
         loadScalar(k, {.base = 32, .scalar = 2, .immediate = 2});
         loadScalar(k, {.base = 49, .scalar = 1, .immediate = 2});
       }},
      {"sbuffer-low-bits", from(Gfx9),
       [](K k) { loadScalarBuffer(k, small, {.scalar = 2, .immediate = 2}); }},
      {"smem-negative-offset", from(Gfx9), [](K k) { loadScalar(k, {.immediate = -4}); }, risky},
      {"smem-negative-offset-zero-register", from(Gfx9),
       [](K k) { loadScalar(k, {.scalar = 0, .immediate = -4}); }, risky},
      {"smem-negative-immediate-made-up-for", from(Gfx9),
       [](K k) { loadScalar(k, {.scalar = 4, .immediate = -4}); }},
      {"smem-scale-width",
       {Gfx1250},
       [](K k) { loadScalar(k, {.scalar = 0x4000'0004, .scaled = true}); },
       risky},
      {"sbuffer-offset-wrap", from(Gfx9),
       [](K k) { loadScalarBuffer(k, small, {.scalar = -4, .immediate = 8}); }},
      {"sbuffer-bound", all,
       [](K k) { loadScalarBuffer(k, {.records = 8, .stride = 16}, {.immediate = 64}); }},
      {"sbuffer-odd-size", all,
       [](K k) { loadScalarBuffer(k, {.records = 62}, {.immediate = 60}); }},
  };
}

void misalignedAtomicParts(K k) {
  k.setDescriptor(small);
  k.setScalarOffset(0);
  k.setVector(KernelText::vectorOffset, 1);
  k.setVector(KernelText::data, 0x0101'0101);
  k.emit("buffer_atomic_add v8, v4, s[16:19], s22 offen offset:3");
}

Rows bufferRows() {
  constexpr BufferShape swizzled{.records = 0x1000, .stride = 64, .swizzled = true};
  return {
      {"buffer-soffset-checked", all,
       [](K k) {
         loadBuffer(k, small, {.vector = 128, .scalar = 192});
         loadBuffer(k, small, {.vector = 4, .scalar = 512});
       }},
      {"buffer-offset-wrap", all,
       [](K k) { loadBuffer(k, small, {.vector = -4, .immediate = 8}); }},
      {"buffer-offset-wrap-in-scratch", between(Gfx8, Gfx90a) | between(Gfx10_1, Gfx10_3),
       [](K k) {
         k.markScratch({4});
         loadScratchBuffer(k, {.vector = -4, .immediate = 8});
       }},
      {"buffer-range-end", all, [](K k) { loadBuffer(k, {.records = 62}, {.vector = 60}); }},
      {"buffer-offset-at-stride", from(Gfx10_1),
       [](K k) {
         loadBuffer(k, {.records = 256, .stride = 16, .checksStride = true},
                    {.index = 1, .vector = 16});
       }},
      {"buffer-records-unit",
       {Gfx8},
       [](K k) { loadBuffer(k, {.records = 8, .stride = 16}, {.index = 4}); }},
      {"buffer-swizzle-soffset", all,
       [=](K k) { loadBuffer(k, swizzled, {.vector = 4, .scalar = 16}); }},
      {"buffer-index-wrap",
       {Gfx12},
       [](K k) { loadBuffer(k, {.stride = 0x2000, .checksStride = true}, {.index = 0x8'0001}); },
       risky},
      {"buffer-swizzle-crossing", all, [=](K k) { loadBuffer(k, swizzled, {.vector = 14}); }},
      {"buffer-atomic-components", all, misalignedAtomicParts},
      {"buffer-format-zero", between(Gfx8, Gfx12),
       [](K k) { loadBuffer(k, {.records = 256, .hasFormat = false}, {.vector = 4}); }},
  };
}

Rows flatRows() {
  return {
      {"global-voffset-sign", from(Gfx9), [](K k) { loadGlobal(k, {.vector = 0x8000'0010}); },
       risky},
      {"vmem-scale-width",
       {Gfx1250},
       [](K k) { loadGlobal(k, {.vector = 0x4000'0004, .scaled = true}); },
       risky},
      {"flat-aperture", from(Gfx9),
       [](K k) {
         k.markLds(1024, {4});
         loadFlatShared(k, {.base = -4, .immediate = 8});
       },
       risky},
      {"flat-segment-offset", {Gfx10_1}, [](K k) { loadFlat(k, {.immediate = 16}); }},
  };
}

/// Loads from scratch whose first dwords are known.
auto fromScratch(Parts parts) {
  return [parts](K k) {
    k.markScratch({0, 4, 8});
    loadScratch(k, parts);
  };
}

Rows scratchRows() {
  constexpr GenerationSet bothRegisters = GenerationSet{Gfx942, Gfx950} | from(Gfx11);
  return {
      {"scratch-negative-register", from(Gfx9), fromScratch({.vector = -4, .immediate = 8})},
      {"scratch-negative-scalar-register", from(Gfx9), fromScratch({.scalar = -4, .immediate = 8})},
      {"scratch-negative-register-of-two", bothRegisters, fromScratch({.vector = -4, .scalar = 8})},
      {"scratch-negative-offset", between(Gfx9, Gfx950),
       fromScratch({.scalar = 12, .immediate = -8})},
      {"scratch-negative-offset-vector", between(Gfx9, Gfx950),
       fromScratch({.vector = 12, .immediate = -8}), risky},
      {"scratch-negative-unaligned-offset",
       {Gfx10_1, Gfx10_3},
       fromScratch({.vector = 7, .immediate = -3})},
      {"scratch-svs-swizzle", bothRegisters, fromScratch({.vector = 3, .scalar = 1})},
      {"scratch-immediate-alignment", from(Gfx11),
       [](K k) {
         fromScratch({.scalar = 2, .immediate = 2})(k);
         loadScratch(k, {.immediate = 2});
       }},
      {"scratch-sum-width", from(Gfx12),
       fromScratch({.vector = INT32_MIN, .scalar = INT32_MIN + 4})},
      {"scratch-scale-width", {Gfx1250}, fromScratch({.vector = 0x4000'0001, .scaled = true})},
      {"scratch-allocation", from(Gfx9), fromScratch({.vector = 2 * KernelText::scratchBytes})},
  };
}

void appendCounter(K k) {
  k.markLds(1024, {8, 24});
  for (const uint32_t m0 : {16U, 16U << 16 | 256}) {
    k.emit("s_mov_b32 m0, {:#x}", m0);
    k.emit("ds_append v6 offset:8");
    k.report();
  }
}

Rows ldsRows() {
  /// A whole number of every generation's granules.
  static constexpr uint32_t allocation = 10240;
  return {
      {"ds-negative-base", all,
       [](K k) {
         k.markLds(1024, {4});
         loadLds(k, {.vector = -4, .immediate = 8});
       }},
      {"ds-address-width", all,
       [](K k) {
         k.markLds(1024, {0});
         for (const int64_t address : {1LL << 16, 1LL << 17, 1LL << 31})
           loadLds(k, {.vector = address});
       }},
      {"ds-append-address", all, appendCounter},
      {"ds-alignment", all,
       [](K k) {
         k.markLds(1024, {0, 4});
         loadLds(k, {.vector = 2});
       }},
      {"ds-pair-alignment", all,
       [](K k) {
         k.markLds(1024, {0, 4, 16, 20});
         loadLdsPair(k, "ds_read2_b32", 2, "offset1:4");
       }},
      {"ds-end-of-allocation", from(Gfx9),
       [](K k) {
         k.markLds(allocation, {allocation - 4});
         loadLdsPair(k, "ds_read_b64", allocation - 4, "");
       }},
      {"lds-misaligned",
       {Gfx10_1, Gfx10_3},
       [](K k) {
         k.markLds(1024, {0, 4, 8});
         loadLdsPair(k, "ds_read_b64", 4, "");
       }},
  };
}

} // namespace

std::vector<Probe> ruleProbes(const Target &target) {
  std::vector<Probe> probes;
  for (const Rows &rows : {scalarRows(), bufferRows(), flatRows(), scratchRows(), ldsRows()})
    std::ranges::move(probesOf(rows, "rule", target), std::back_inserter(probes));
  return probes;
}

} // namespace addrfuzz::device
