#include "device-tests/probes/kernel_text.h"

namespace addrfuzz::device {
namespace {

using enum Generation;

constexpr auto from = GenerationSet::from;
constexpr unsigned lanes = 4;
/// Where hardware sets scratch up, and the kernel gets no descriptor for it.
constexpr GenerationSet architectedScratch = GenerationSet{Gfx942, Gfx950} | from(Gfx11);

std::string_view waitAfter(std::string_view instruction, Generation generation) {
  const bool accessesMemory = instruction.contains("load") || instruction.contains("store") ||
                              instruction.contains("atomic") || instruction.starts_with("ds_");
  if (generation < Gfx10_1)
    return accessesMemory ? "s_waitcnt 0\n  s_nop 4" : "s_nop 4";
  if (generation < Gfx12)
    return accessesMemory ? "s_waitcnt 0\n  s_waitcnt_vscnt null, 0\n  s_waitcnt_depctr 0"
                          : "s_waitcnt_depctr 0";
  if (!accessesMemory)
    return "s_wait_alu 0";
  return generation == Gfx12 ? "s_wait_loadcnt_dscnt 0\n  s_wait_storecnt 0\n  s_wait_kmcnt 0\n"
                               "  s_wait_alu 0"
                             : "s_wait_loadcnt_dscnt 0\n  s_wait_storecnt 0\n  s_wait_kmcnt 0\n"
                               "  s_wait_xcnt 0\n  s_wait_alu 0";
}

uint32_t low(int64_t number) { return static_cast<uint32_t>(number); }
uint32_t high(int64_t number) { return static_cast<uint64_t>(number) >> 32; }

} // namespace

Launch probeLaunch() {
  constexpr uint64_t half = uint64_t{6} << 30;
  return {.kernel = probeSignature().name,
          .groupSize = {lanes, 1, 1},
          .arguments = {{{.bytes = 8, .bits = half, .object = 0}},
                        {{.bytes = 8, .bits = half + 0x3'0000, .object = 0}}},
          .objects = {{.name = "memory", .address = uint64_t{1} << 40, .size = 2 * half}}};
}

const Signature &probeSignature() {
  static const Signature signature{
      .name = "probe",
      .parameters = {{.name = "in", .bytes = 8}, {.name = "out", .bytes = 8, .kernargOffset = 8}},
      .hiddenArgumentOffset = 16};
  return signature;
}

void KernelText::append(std::string &text, const std::string &instruction) const {
  text += fmt::format("  {}\n  {}\n", instruction, waitAfter(instruction, target_.generation));
}

void KernelText::setVector(std::string_view name, int64_t number) {
  emit("v_mov_b32 {}, {:#x}", name, low(number));
}

void KernelText::setScalarOffset(int64_t number) { emit("s_mov_b32 s22, {:#x}", low(number)); }

void KernelText::setBase(int64_t offset) {
  emit("s_add_u32 s20, s12, {:#x}", low(offset));
  emit("s_addc_u32 s21, s13, {:#x}", high(offset));
}

void KernelText::setAddress(int64_t offset) {
  setBase(offset);
  emit("v_mov_b32 v4, s20");
  emit("v_mov_b32 v5, s21");
}

void KernelText::setSharedAddress(int64_t offset) {
  emit("s_mov_b64 s[20:21], src_shared_base");
  emit("s_add_u32 s21, s21, {:#x}", high(offset));
  setVector("v4", offset);
  emit("v_mov_b32 v5, s21");
}

void KernelText::setDescriptor(const BufferShape &shape) {
  uint32_t second = shape.stride << 16, records = shape.records, last = 0;
  if (isIn({Gfx1250})) {
    second = shape.records << 25;
    records = shape.records >> 7;
    last = shape.stride << 12 | (shape.swizzled ? 1 << 28 : 0) | (shape.checksStride ? 1 << 29 : 0);
  } else {
    constexpr uint32_t addLane = 1 << 23, dwordElements = 1 << 19, resourceLevel = 1 << 24;
    const bool hasRangeModes = isIn(from(Gfx10_1));
    // Before gfx10, adding the lane turns the format into upper bits of the stride.
    if (shape.hasFormat && (hasRangeModes || !shape.swizzled))
      last = hasRangeModes ? 22 << 12 : 0x2'7000;
    if (shape.swizzled) {
      second |= isIn(from(Gfx11)) ? 1U << 30 : 1U << 31;
      last |= addLane | (isIn({Gfx8}) ? dwordElements : 0);
    }
    last |= (hasRangeModes && !shape.checksStride ? 3 << 28 : 0) |
            (isIn({Gfx10_1, Gfx10_3}) ? resourceLevel : 0);
  }
  emit("s_mov_b32 s16, s12");
  emit("s_or_b32 s17, s13, {:#x}", second);
  emit("s_mov_b32 s18, {:#x}", records);
  emit("s_mov_b32 s19, {:#x}", last);
}

void KernelText::markLds(uint32_t allocation, std::initializer_list<uint32_t> offsets) {
  ldsBytes_ = allocation;
  emit("s_mov_b32 m0, -1");
  for (const uint32_t offset : offsets) {
    setVector(vectorOffset, offset);
    setVector(data, 0x1d50'0000 + offset * 0x101);
    emit("ds_write_b32 v4, v8");
  }
}

void KernelText::markScratch(std::initializer_list<uint32_t> offsets) {
  usesScratch_ = true;
  for (const uint32_t offset : offsets) {
    setVector(vectorOffset, offset);
    emit("v_or_b32 v8, {:#x}, v0", 0x5c00'0000 + offset * 0x1010);
    if (isIn(architectedScratch))
      emit("scratch_store_dword v4, v8, off");
    else
      emit("buffer_store_dword v8, v4, s[0:3], 0 offen");
  }
}

void KernelText::report(std::string_view name) {
  // `out` keeps its low bits, which are 0, so no carry is needed.
  emit("v_or_b32 v2, {:#x}, v1", 4 * lanes * reports_++);
  if (isIn({Gfx8}))
    emit("flat_store_dword v[2:3], {}", name);
  else
    emit("global_store_dword v[2:3], {}, off", name);
}

void KernelText::reportScalar() {
  emit("v_mov_b32 v6, s24");
  report();
}

bool KernelText::setsUpScratch() const { return usesScratch_ && !isIn(architectedScratch); }

/// With scratch to set up, s[0:3] is its descriptor, s[4:5] the kernarg, s[6:7] its flat address
/// and s9 the wave's offset in it.
std::string KernelText::prologue() const {
  std::vector<std::string> lines;
  if (isIn({Gfx1250}))
    lines = {"s_setreg_imm32_b32 hwreg(HW_REG_WAVE_MODE, 25, 1), 1"};
  lines.push_back(
      fmt::format("s_load_dwordx4 s[12:15], {}, 0", setsUpScratch() ? "s[4:5]" : "s[0:1]"));
  lines.insert(lines.end(), {"v_and_b32 v0, 0x3ff, v0", "v_lshlrev_b32 v1, 2, v0",
                             "v_or_b32 v1, s14, v1", "v_mov_b32 v3, s15"});
  if (setsUpScratch())
    lines.insert(lines.end(), {"s_add_u32 s0, s0, s9", "s_addc_u32 s1, s1, 0"});
  if (setsUpScratch() && isIn({Gfx9, Gfx90a}))
    lines.insert(lines.end(),
                 {"s_add_u32 flat_scratch_lo, s6, s9", "s_addc_u32 flat_scratch_hi, s7, 0"});
  if (setsUpScratch() && isIn({Gfx10_1, Gfx10_3}))
    lines.insert(lines.end(), {"s_add_u32 s6, s6, s9", "s_addc_u32 s7, s7, 0",
                               "s_setreg_b32 hwreg(HW_REG_FLAT_SCR_LO), s6",
                               "s_setreg_b32 hwreg(HW_REG_FLAT_SCR_HI), s7"});
  std::string text;
  for (const std::string &line : lines)
    append(text, line);
  return text;
}

std::string KernelText::descriptor() const {
  std::string text;
  const auto set = [&](std::string_view field, unsigned value, bool applies = true) {
    if (applies)
      text += fmt::format("  .amdhsa_{} {}\n", field, value);
  };
  set("kernarg_size", 16);
  set("group_segment_fixed_size", ldsBytes_);
  set("private_segment_fixed_size", scratchBytes, usesScratch_);
  set("user_sgpr_kernarg_segment_ptr", 1);
  set("user_sgpr_private_segment_buffer", 1, setsUpScratch());
  set("user_sgpr_flat_scratch_init", 1, setsUpScratch());
  set("system_sgpr_private_segment_wavefront_offset", 1, setsUpScratch());
  set("enable_private_segment", 1, usesScratch_ && !setsUpScratch());
  // Some gfx11 chips need 16 SGPRs to be initialised, and the workgroup's number is one.
  set("user_sgpr_count", 15, isIn({Gfx11}));
  set("wavefront_size32", target_.waveSize == 32, isIn(GenerationSet::between(Gfx10_1, Gfx12)));
  set("next_free_sgpr", 32);
  set("next_free_vgpr", 12);
  set("accum_offset", 12, isIn({Gfx90a, Gfx942, Gfx950}));
  return text;
}

std::string KernelText::metadata() const {
  return fmt::format(R"(---
amdhsa.version: [1, 2]
amdhsa.target: '{}--{}'
amdhsa.kernels:
  - .name: probe
    .symbol: probe.kd
    .args:
      - {{ .offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global }}
      - {{ .offset: 8, .size: 8, .value_kind: global_buffer, .address_space: global }}
    .kernarg_segment_size: 16
    .kernarg_segment_align: 8
    .group_segment_fixed_size: {}
    .private_segment_fixed_size: {}
    .max_flat_workgroup_size: 64
    .wavefront_size: {}
    .sgpr_count: 38
    .vgpr_count: 12
...
)",
                     target_.triple(), target_.cpu, ldsBytes_, usesScratch_ ? scratchBytes : 0,
                     target_.waveSize);
}

std::string KernelText::finish() const {
  // The hardware prefetches instructions, so the code must be followed by more of the same page.
  return fmt::format(R"(  .amdhsa_code_object_version {}
  .text
  .globl probe
  .protected probe
  .p2align 8
  .type probe,@function
probe:
{}{}  s_endpgm
  .size probe, .-probe
  .fill 256, 4, 0xbf800000
  .rodata
  .p2align 6
  .amdhsa_kernel probe
{}  .end_amdhsa_kernel
  .amdgpu_metadata
{}  .end_amdgpu_metadata
)",
                     target_.cpu.ends_with("-generic") ? 6 : 5, prologue(), body_, descriptor(),
                     metadata());
}

std::vector<Probe> probesOf(std::span<const ProbeRow> rows, std::string_view group,
                            const Target &target) {
  std::vector<Probe> probes;
  for (const ProbeRow &row : rows) {
    if (!target.isIn(row.generations))
      continue;
    KernelText kernel(target);
    row.write(kernel);
    probes.push_back({fmt::format("{}.{}", group, row.name), kernel.finish(), row.risky});
  }
  return probes;
}

} // namespace addrfuzz::device
