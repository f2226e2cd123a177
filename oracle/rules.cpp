// The table of hardware rules. A reading named "undefined" means that the code must not do it.
// Change a row only on evidence from outside LLVM.
#include "oracle/rules.h"

#include "isa/r600.h"

#include <algorithm>
#include <array>

namespace addrfuzz {
namespace {

using enum Generation;
using enum Confidence;
using Rows = std::vector<HardwareRule>;

constexpr auto between = GenerationSet::between;
constexpr auto from = GenerationSet::from;
constexpr bool noDefault = false;

Rows scalarRules() {
  return {
      {"smem-low-bits",
       between(Gfx6, Gfx11),
       "s_load drops the low two bits of its base, register and immediate one by one, not of their "
       "sum.",
       "Vega 7.2.1, RDNA2 7.2.1 and RDNA3 8.1.1 leave it open; Mesa's ACO rounds each part",
       Unsettled,
       {"per-component", "after-sum"}},
      {"smem-low-bits",
       from(Gfx12),
       "s_load rounds its base, register and immediate down, each to the access size or 4.",
       "RDNA4 and CDNA5 8.1.1",
       Manual,
       {"per-component"}},
      {"smem-offset-sum",
       allAmdgcn,
       "s_load adds its unsigned register and its immediate to the base in 64 bits, with no wrap "
       "at 2^32.",
       "Vega 7.2.1 for the terms; LLVM pull request 68302 for the width",
       Corroborated,
       {"64-bit"}},
      {"smem-negative-offset",
       between(Gfx9, Gfx12),
       "The immediate of an s_load plus its register, if it has one, must not be negative.",
       "Vega 7.2.1, RDNA2 7.2, RDNA3 and RDNA4 8.1.1; crashes in LLVM pull request 89165",
       Manual,
       {"undefined", "works"}},
      {"smem-scale-width",
       {Gfx1250},
       "With scale_offset, s_load multiplies its register by the access size, in a width that no "
       "source gives.",
       "CDNA5 8.1.1 is silent",
       Unsettled,
       {"64-bit", "32-bit"},
       noDefault},
      {"sbuffer-low-bits",
       between(Gfx6, Gfx11),
       "s_buffer_load drops the low two bits of its register and immediate one by one, not of "
       "their sum.",
       "Mesa's ACO rounds each part; RDNA3 8.1.2 rounds the sum",
       Unsettled,
       {"per-component", "after-sum"}},
      {"sbuffer-low-bits",
       from(Gfx12),
       "s_buffer_load rounds its base, register and immediate down, each to the access size or 4.",
       "RDNA4 and CDNA5 8.1.2",
       Manual,
       {"per-component"}},
      {"sbuffer-negative-immediate",
       from(Gfx9),
       "The immediate of an s_buffer_load must not be negative.",
       "Vega 7.2.1, RDNA3, RDNA4 and CDNA5 8.1.2",
       Manual,
       {"undefined"}},
      {"sbuffer-offset-wrap",
       from(Gfx9),
       "The register and immediate of an s_buffer_load do not wrap at 2^32: such a sum is out of "
       "range.",
       "RDNA3 8.4.1 gives no width; LLVM pull request 68302",
       Unsettled,
       {"out-of-range", "wraps"}},
      {"sbuffer-bound",
       between(Gfx6, Gfx10_3) | GenerationSet{Gfx1250},
       "s_buffer_load reads 0 from each dword at or beyond num_records times the stride, or 1 if "
       "that is 0.",
       "Vega 7.2.1 misprints the size; CDNA5 8.1.2 and 9.4.1.4 disagree",
       Unsettled,
       {"stride-times-records", "records"}},
      {"sbuffer-bound",
       {Gfx11, Gfx12},
       "s_buffer_load reads 0 from each dword at or beyond num_records times the stride, or 1 if "
       "that is 0.",
       "RDNA3 and RDNA4 8.4.1",
       Manual,
       {"stride-times-records"}},
  };
}

Rows bufferAddressRules() {
  return {
      {"buffer-offset-wrap",
       between(Gfx6, Gfx942) | between(Gfx10_1, Gfx11),
       "voffset plus the immediate wraps at 2^32; soffset is added after that, with no wrap.",
       "The manuals are silent; CLRX, Mesa's ACO and rocjitsu wrap",
       Unsettled,
       {"wraps", "no-wrap"}},
      {"buffer-offset-wrap",
       {Gfx950},
       "voffset plus the immediate wraps at 2^32; soffset is added after that, with no wrap.",
       "rocjitsu pull request 10928",
       Measured,
       {"wraps"}},
      {"buffer-offset-wrap",
       {Gfx12},
       "index times stride, voffset and the immediate wrap at 2^32 as a whole.",
       "RDNA4 9.4",
       Manual,
       {"wraps"}},
      {"buffer-offset-wrap",
       {Gfx1250},
       "voffset plus the immediate does not wrap at 2^32: the sum has 45 bits.",
       "CDNA5 9.4",
       Manual,
       {"no-wrap"}},
      {"buffer-addr64",
       {Gfx6, Gfx7},
       "With addr64 the address is base + vaddr + soffset + immediate in 64 bits, and no range is "
       "checked.",
       "CLRX; LLVM sets num_records to 0",
       Corroborated,
       {"unchecked"}},
      {"buffer-address-width",
       between(Gfx6, Gfx12),
       "A buffer address wraps at 2^48, the width of the descriptor's base.",
       "The manuals give the base 48 bits and are silent on the sum",
       Unsettled,
       {"48-bit", "64-bit"}},
      {"buffer-swizzle",
       allAmdgcn,
       "A swizzled buffer interleaves the elements of neighbouring indices. Scratch is one, "
       "indexed by lane, so "
       "voffset and the immediate count bytes of a lane and soffset counts bytes of the wave.",
       "Vega 8.1.5, RDNA3 9.4.2",
       Manual,
       {"swizzled"}},
      {"buffer-swizzle-soffset",
       between(Gfx6, Gfx11),
       "soffset is added after the swizzle.",
       "Vega 8.1.5, RDNA3 9.4.2",
       Manual,
       {"outside"}},
      {"buffer-swizzle-soffset",
       {Gfx12},
       "soffset is added after the swizzle.",
       "RDNA4 11.2 and rocjitsu's measurements, against RDNA4 9.4.2",
       Unsettled,
       {"outside", "inside"}},
      {"buffer-swizzle-soffset",
       {Gfx1250},
       "soffset is swizzled with the other offsets.",
       "CDNA5 9.4.2",
       Manual,
       {"inside"}},
      {"buffer-swizzle-crossing",
       allAmdgcn,
       "An access to a swizzled buffer, such as scratch, must not cross from one element into the "
       "next.",
       "Vega 8.1.5, RDNA3 9.4.2",
       Manual,
       {"undefined", "bytewise"}},
      {"buffer-atomic-components",
       allAmdgcn,
       "In a buffer atomic, voffset, soffset and the immediate must each be dword-aligned, not "
       "only their sum.",
       "A comment in LLVM's splitMUBUFOffset",
       LlvmOnly,
       {"undefined", "works"}},
  };
}

Rows bufferRangeRules() {
  return {
      {"buffer-range-check",
       allAmdgcn,
       "Offsets are unsigned, and soffset is added with no wrap at 2^32. Each dword out of range "
       "reads 0 and is not "
       "stored.",
       "Vega 8.1.5, RDNA3 and CDNA5 9.4.1",
       Manual,
       {"checked"}},
      {"buffer-soffset-checked",
       between(Gfx6, Gfx942),
       "Whether a raw buffer's range check counts soffset.",
       "Vega 8.1.5 and CDNA3 9.1.5.1 leave it out; CLRX and gem5 count it, as gfx950 does",
       Unsettled,
       {"ignored", "counted"},
       noDefault},
      {"buffer-soffset-checked",
       {Gfx950},
       "A raw buffer's range check counts soffset.",
       "rocjitsu pull request 10928",
       Measured,
       {"counted"}},
      {"buffer-soffset-checked",
       from(Gfx10_1),
       "A raw buffer's range check counts soffset.",
       "RDNA1 8.1.5, RDNA3 and CDNA5 9.4.1",
       Manual,
       {"counted"}},
      {"buffer-range-end",
       between(Gfx6, Gfx942) | GenerationSet{Gfx10_1, Gfx10_3},
       "A dword that straddles the end of a buffer is out of range.",
       "Vega 8.1.5 and Mesa test its start; RDNA1 8.1.5 and LLVM's AMDGPUUsage its end",
       Unsettled,
       {"end", "start"}},
      {"buffer-range-end",
       GenerationSet{Gfx950} | from(Gfx11),
       "A dword that straddles the end of a buffer is out of range.",
       "RDNA3 and CDNA5 9.4.1; rocjitsu pull request 10928",
       Manual,
       {"end"}},
      {"buffer-records-unit",
       {Gfx8},
       "num_records counts bytes unless the buffer is swizzled.",
       "gem5's model; no manual was at hand",
       Unsettled,
       {"bytes", "records"}},
      {"buffer-format-zero",
       between(Gfx6, Gfx950),
       "A descriptor of format 0, without add_tid, is unbound: loads give 0 and stores vanish.",
       "RDNA3 9.6, for later GPUs",
       Unsettled,
       {"unbound", "ignored"}},
      {"buffer-format-zero",
       between(Gfx10_1, Gfx12),
       "A descriptor of format 0 is unbound: loads give 0 and stores vanish.",
       "RDNA3 9.6; rocjitsu's measurements",
       Manual,
       {"unbound"}},
      {"scratch-buffer-negative-offset",
       between(Gfx6, Gfx8),
       "In scratch, a negative voffset fails the range check even if the immediate makes up for "
       "it.",
       "LLVM's SelectMUBUFScratchOffen, which Mesa's ACO follows",
       LlvmOnly,
       {"out-of-range", "wraps"}},
  };
}

Rows flatRules() {
  return {
      {"global-voffset-sign",
       between(Gfx9, Gfx950),
       "With a scalar base, voffset is unsigned and the sum has 64 bits.",
       "Vega 9.4 gives no sign; LLVM and rocjitsu zero-extend",
       Unsettled,
       {"unsigned", "signed"}},
      {"global-voffset-sign",
       between(Gfx10_1, Gfx12),
       "With a scalar base, voffset is unsigned and the sum has 64 bits.",
       "RDNA2 9.1, RDNA3 and RDNA4 11.2",
       Manual,
       {"unsigned"}},
      {"global-voffset-sign",
       {Gfx1250},
       "With a scalar base, voffset is signed and the sum has 64 bits.",
       "CDNA5 10.2",
       Manual,
       {"signed"}},
      {"vmem-scale-width",
       {Gfx1250},
       "With scale_offset, voffset is multiplied by the access size in 64 bits.",
       "CDNA5 10.2 gives no width; rocjitsu uses 64 bits",
       Unsettled,
       {"64-bit", "32-bit"}},
      {"register-index",
       allAmdgcn,
       "The index in M0 is unsigned, so a negative one leads past the last register and not to a "
       "lower one.",
       "The S_MOVRELS rows of Vega and RDNA3 say unsigned; RDNA3's pseudocode adds in 32 bits",
       Unsettled,
       {"unsigned", "wraps"}},
      {"flat-aperture",
       between(Gfx9, Gfx10_3),
       "A flat access chooses its aperture before it adds the immediate, which must not lead into "
       "another.",
       "The manuals are silent; LLVM tests before the sum and rocjitsu after",
       Unsettled,
       {"undefined", "after-sum"}},
      {"flat-aperture",
       {Gfx11, Gfx12},
       "A flat access chooses its aperture before it adds the immediate, which must not lead into "
       "another.",
       "RDNA3 and RDNA4 11.1.1",
       Manual,
       {"undefined"}},
      {"flat-segment-offset",
       {Gfx10_1},
       "Erratum: a flat access that reaches global memory ignores its immediate.",
       "LLVM's feature flat-segment-offset-bug; Mesa's README-ISA",
       Corroborated,
       {"undefined", "works"}},
      {"flat-scratch-wide-atomic",
       from(Gfx7),
       "A flat atomic of 8 bytes must not reach scratch.",
       "RDNA3 11.1.1, CDNA5 10.1.1",
       Manual,
       {"undefined"}},
      {"atomic-alignment",
       allAmdgcn,
       "An atomic must be aligned to its size.",
       "RDNA3 3.3.3, RDNA4 3.3.4",
       Manual,
       {"undefined"}},
      {"vmem-alignment",
       {Gfx6},
       "A buffer access drops the low bits of its address, up to its size or 4.",
       "Vega 8.1.7 describes this mode; LLVM allows gfx6 no other",
       Unsettled,
       {"rounded", "exact"}},
  };
}

Rows scratchRules() {
  return {
      {"scratch-allocation",
       allAmdgcn,
       "A wave owns only the scratch that it was given: the fixed frame and the dynamic stack "
       "granted.",
       "Vega and RDNA2 9.5 and 9.6",
       Manual,
       {"bounded"}},
      {"scratch-negative-register",
       between(Gfx9, Gfx11),
       "The registers of a scratch address are unsigned, so neither may be negative even if the "
       "sum is not.",
       "Vega 9.5, RDNA3 11.2; LLVM pull request 70634; Mesa's ACO",
       Corroborated,
       {"undefined", "wraps"}},
      {"scratch-sum-width",
       from(Gfx12),
       "The registers of a scratch address are signed, and their exact sum with the immediate must "
       "not be negative.",
       "RDNA4 11.2 and CDNA5 10.2 do not say whether the sum wraps at 2^32",
       Unsettled,
       {"exact", "wraps"}},
      {"scratch-negative-offset",
       between(Gfx9, Gfx950),
       "Erratum: a scratch access with a scalar register and a negative immediate faults.",
       "LLVM's feature negative-scratch-offset-bug; Mesa's ACO",
       Corroborated,
       {"undefined", "works"}},
      {"scratch-negative-unaligned-offset",
       {Gfx10_1},
       "Erratum: a scratch access with a vector register and a negative immediate that is no "
       "multiple of 4 goes astray.",
       "LLVM's feature negative-unaligned-scratch-offset-bug; Mesa's ACO",
       Corroborated,
       {"undefined", "works"}},
      {"scratch-svs-swizzle",
       {Gfx11},
       "Erratum: with both registers, a carry out of the low two bits of voffset + (saddr + "
       "immediate) spoils the swizzle.",
       "LLVM's checkFlatScratchSVSSwizzleBug",
       LlvmOnly,
       {"undefined", "works"}},
      {"scratch-no-st-mode",
       {Gfx10_1},
       "Erratum: a scratch access needs a register.",
       "LLVM issue 53136",
       LlvmOnly,
       {"undefined", "works"}},
      {"scratch-immediate-alignment",
       from(Gfx11),
       "The manuals want the immediate aligned to the access size, in SS mode on gfx11 and ST mode "
       "later. "
       "Shipping compilers ignore that.",
       "RDNA3 and RDNA4 11.2, CDNA5 10.2",
       Unsettled,
       {"works", "undefined"}},
  };
}

Rows ldsRules() {
  return {
      {"ds-negative-base",
       {Gfx6},
       "Erratum: with a negative vaddr the access is out of range, whatever the offset.",
       "LLVM's isDSOffsetLegal",
       LlvmOnly,
       {"out-of-range", "wraps"}},
      {"ds-address-width",
       between(Gfx7, Gfx942) | between(Gfx10_1, Gfx12),
       "vaddr plus the offset wraps at 2^32, and is then checked against the allocation.",
       "LLVM's isDSOffsetLegal; RDNA3 3.3.4.1 prints a 16-bit mask",
       Unsettled,
       {"32-bit", "16-bit"}},
      {"ds-alignment",
       between(Gfx6, Gfx8),
       "A DS access drops the low bits of its address, up to its size.",
       "RDNA3 3.3.4.1 describes this mode; CLRX exempts some gfx8 reads",
       Unsettled,
       {"rounded", "exact"}},
      {"ds-pair-alignment",
       from(Gfx9),
       "Both halves of a read2 or write2 may be unaligned.",
       "RDNA3 3.3.4.1; CLRX has them rounded",
       Unsettled,
       {"exact", "rounded"}},
      {"ds-range",
       allAmdgcn,
       "LDS beyond the allocation, rounded up to its granule, reads 0 and is not stored. Up to "
       "gfx8, M0 limits it too.",
       "Vega 3.6.5, RDNA3 3.3.4.1, RDNA4 3.3.5.1; Mesa's README-ISA",
       Manual,
       {"checked"}},
      {"lds-misaligned",
       {Gfx10_1},
       "Erratum: in WGP mode, an LDS access of more than a dword must be aligned to its size.",
       "LLVM's feature lds-misaligned-bug; Mesa's README-ISA",
       Corroborated,
       {"undefined", "works"}},
      {"gds-window",
       between(Gfx6, Gfx9) | between(Gfx10_1, Gfx11),
       "In a GDS access, M0 holds the base in its upper half and the size in its lower.",
       "RDNA2 10.5, RDNA3 12.6",
       Manual,
       {"checked"}},
      {"ds-append-address",
       allAmdgcn,
       "What M0 adds to the immediate of ds_append and ds_consume in LDS: all of it, its upper "
       "half, or nothing.",
       "LLVM adds M0; Vega and RDNA3 add its base; CDNA3, RDNA4 and CDNA5 add nothing",
       Unsettled,
       {"m0", "m0-base", "immediate-only"},
       noDefault},
      {"lds-load-address",
       between(Gfx6, Gfx10_3),
       "A load into LDS stores at M0 + immediate + 4 times the lane, or 16 times for 12 and 16 "
       "bytes.",
       "CDNA3 10.3, CDNA4 9.1.9 and 10.3",
       Manual,
       {"immediate-added"}},
      {"lds-load-address",
       {Gfx1250},
       "The immediate of an asynchronous copy is added to both its addresses.",
       "CDNA5 chapter 10; LLVM pull request 176816",
       Manual,
       {"immediate-added"}},
  };
}

Rows r600Rules() {
  return {
      {"r600-fetch-offset",
       allR600,
       "A vertex fetch adds a 16-bit offset to the byte address in its register.",
       "LLVM's SelectADDRVTX_READ, which uses 15 of the bits; no manual was at hand",
       Unsettled,
       {"unsigned", "signed"}},
      {"r600-fetch-wrap",
       allR600,
       "The register and the offset of a vertex fetch wrap at 2^32.",
       "LLVM folds an add that may wrap; no manual was at hand",
       Unsettled,
       {"wraps", "no-wrap"}},
      {"r600-store-address",
       allR600,
       "A store takes a dword address. MSKOR clears the bits of W in that dword and sets those of "
       "X.",
       "LLVM's DWORDADDR and RAT_MSKOR",
       LlvmOnly,
       {"dwords"}},
      {"r600-constant-cache",
       allR600,
       "An ALU clause reads constants only within the two windows that it locks. A fetch from a "
       "constant buffer is indexed in 16 bytes.",
       "LLVM's R600EmitClauseMarkers and TEX_VTX_CONSTBUF",
       LlvmOnly,
       {"windows"}},
      {"r600-register-index",
       allR600,
       "T(n + AR.x) is register n plus each lane's signed index, which must come to less than 128.",
       "LLVM's SelectADDRIndirect and MOVA_INT",
       LlvmOnly,
       {"signed"}},
  };
}

} // namespace

std::string_view nameOf(Confidence confidence) {
  constexpr std::array names = {"manual", "measured", "corroborated", "LLVM only", "unsettled"};
  return names[static_cast<size_t>(confidence)];
}

std::span<const HardwareRule> hardwareRules() {
  static const Rows all = [] {
    Rows rows;
    for (const Rows &part : {scalarRules(), bufferAddressRules(), bufferRangeRules(), flatRules(),
                             scratchRules(), ldsRules(), r600Rules()})
      rows.insert(rows.end(), part.begin(), part.end());
    return rows;
  }();
  return all;
}

const HardwareRule *findRule(std::string_view name, Generation generation) {
  const auto found = std::ranges::find_if(hardwareRules(), [&](const HardwareRule &rule) {
    return rule.name == name && rule.generations.contains(generation);
  });
  return found == hardwareRules().end() ? nullptr : &*found;
}

} // namespace addrfuzz
