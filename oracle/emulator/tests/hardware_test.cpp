// Short runs of assembly, each with the result that the manuals give it.
#include "oracle/machine.h"

#include <gtest/gtest.h>

namespace addrfuzz {
namespace {

constexpr uint64_t objectAddress = 0x3'ffff'fc00, pointerOffset = 1024;

struct Row {
  const char *cpu;
  std::string body;
  /// What lane 1 leaves in v0, or the name of the rule that the code breaks, or "stray".
  std::string expected;
  Readings readings = {};
};

/// The body finds in v[0:1] and s[4:5] a pointer 1024 bytes into an object of 4096 in which each
/// dword holds its own offset, and in v2 its lane.
std::string outcomeOf(const Row &row) {
  const Target target = Target::parse(row.cpu);
  const auto code = loadMachineCode(
      {Code::Form::Assembly, ".text\nf:\nv_readfirstlane_b32 s4, v0\nv_readfirstlane_b32 s5, v1\n" +
                                 row.body + "\ns_setpc_b64 s[30:31]\n"},
      target);
  if (!code)
    return code.error();
  const Parameter pointer{.bytes = 8, .fields = {{.bits = 64}}},
      dword{.bytes = 4, .fields = {{.bits = 32}}};
  const Signature signature{
      .name = "f", .kind = EntryKind::Function, .parameters = {pointer, dword}, .result = dword};
  Content ownOffsets;
  for (uint64_t offset = 0; offset < 4096; offset += 4)
    ownOffsets.words.push_back({.bits = offset});
  const Launch launch{
      .groupSize = {4, 1, 1},
      .arguments = {{{8, pointerOffset, 0}}, {{.laneStep = 1}}},
      .objects = {{.address = objectAddress, .size = 4096, .contents = {ownOffsets}}}};
  const Dispatch dispatch = makeDispatch(launch, signature, target);
  const Observation seen =
      (*code)->run(signature, dispatch, {.readings = &row.readings, .maxSteps = 100});
  if (seen.unmodelled)
    return *seen.unmodelled;
  if (!seen.incidents.empty()) {
    const Incident &first = seen.incidents.front();
    return first.kind == Incident::Kind::Stray ? "stray"
           : first.rule                        ? std::string(first.rule->name)
                                               : first.what;
  }
  return std::to_string(seen.returned.at(0).at(0).lane(1));
}

void expectAll(const std::vector<Row> &rows) {
  for (const Row &row : rows)
    EXPECT_EQ(outcomeOf(row), row.expected) << row.cpu << ":\n" << row.body;
}

/// A raw descriptor in s[4:7].
std::string buffer(unsigned records, const char *lastWord = "0x27000") {
  return "s_mov_b32 s6, " + std::to_string(records) + "\ns_mov_b32 s7, " + lastWord + "\n";
}

TEST(Hardware, ScalarLoads) {
  const std::string fromS0 = "\nv_mov_b32 v0, s0", oddBase = "s_or_b32 s4, s4, 2\n";
  expectAll({
      {"gfx700", "s_load_dword s0, s[4:5], 0x3" + fromS0, "1036"},
      {"gfx803", "s_load_dword s0, s[4:5], 0x3" + fromS0, "1024"},
      {"gfx900", oddBase + "s_load_dword s0, s[4:5], 0x2" + fromS0, "1024"},
      {"gfx900",
       oddBase + "s_load_dword s0, s[4:5], 0x2" + fromS0,
       "1028",
       {{"smem-low-bits", "after-sum"}}},
      {"gfx1030", "s_load_dword s0, s[4:5], -0x30" + fromS0, "smem-negative-offset"},
      {"gfx1030", "s_mov_b32 s8, 0x34\ns_load_dword s0, s[4:5], s8 offset:-0x30" + fromS0, "1028"},
      {"gfx1250", "s_load_b32 s0, s[4:5], -0x30" + fromS0, "976"},
      {"gfx1100", "s_mov_b32 s8, -4\ns_load_b32 s0, s[4:5], s8 offset:8", "stray"},
      {"gfx1200", "s_load_u8 s0, s[4:5], 0x1" + fromS0, "4"},
      {"gfx1250", "s_mov_b32 s8, 3\ns_load_b64 s[0:1], s[4:5], s8 offset:4 scale_offset" + fromS0,
       "1052"},
      {"gfx1030", buffer(16) + "s_buffer_load_dword s0, s[4:7], 0xc" + fromS0, "1036"},
      {"gfx1030", buffer(16) + "s_buffer_load_dword s0, s[4:7], 0x10" + fromS0, "0"},
      {"gfx1030",
       buffer(16) + "s_mov_b32 s8, -4\ns_buffer_load_dword s0, s[4:7], s8 offset:8" + fromS0, "0"},
  });
}

TEST(Hardware, Buffers) {
  const std::string wrapping =
      "v_mov_b32 v3, -4\nbuffer_load_dword v0, v3, s[4:7], 0 offen offset:8";
  const std::string bySoffset = "buffer_load_dword v0, off, s[4:7], 16 offset:8";
  const std::string strideOf32 = "s_or_b32 s5, s5, 0x200000\n";
  const std::string byIndex = "buffer_load_dword v0, v2, s[4:7], 0 idxen offset:4";
  expectAll({
      {"gfx950", buffer(16) + wrapping, "1028"},
      {"gfx1250",
       buffer(1, "0") + "v_mov_b32 v3, -4\nbuffer_load_b32 v0, v3, s[4:7], null offen offset:8",
       "0"},
      {"gfx1250", buffer(1, "0") + "buffer_load_b32 v0, off, s[4:7], null offset:124", "1148"},
      {"gfx900", buffer(16) + bySoffset, "1048"},
      {"gfx900", buffer(16) + bySoffset, "0", {{"buffer-soffset-checked", "counted"}}},
      {"gfx950", buffer(16) + bySoffset, "0"},
      {"gfx1100", buffer(16, "0x31027000") + bySoffset, "0"},
      {"gfx1100",
       buffer(12, "0x31027000") +
           "buffer_load_b128 v[3:6], off, s[4:7], 0\nv_add_nc_u32 v0, v5, v6",
       "1032"},
      {"gfx1100", buffer(16, "0x31000000") + "buffer_load_b32 v0, off, s[4:7], 0", "0"},
      {"gfx900", buffer(2) + strideOf32 + byIndex, "1060"},
      {"gfx900", buffer(1) + strideOf32 + byIndex, "0"},
      {"gfx900", buffer(8) + strideOf32 + "s_bitset1_b32 s5, 31\n" + byIndex, "1060"},
      {"gfx900",
       buffer(8) + strideOf32 +
           "s_bitset1_b32 s5, 31\nbuffer_load_dword v0, v2, s[4:7], 0 idxen offset:8",
       "1092"},
      {"gfx700",
       "s_mov_b64 s[4:5], 0\n" + buffer(0, "0xf000") +
           "buffer_load_dword v0, v[0:1], s[4:7], 16 addr64 offset:8",
       "1048"},
      {"gfx900", buffer(16) + "v_mov_b32 v3, 1\nbuffer_atomic_add v2, v3, s[4:7], 0 offen offset:3",
       "buffer-atomic-components"},
      {"gfx900",
       buffer(0) + "v_mov_b32 v0, 1\nbuffer_atomic_add v0, v0, s[4:7], 0 offen offset:3 glc", "0"},
  });
}

TEST(Hardware, ScratchThroughBuffers) {
  const std::string stored =
      "v_add_u32 v3, 70, v2\nbuffer_store_dword v3, off, s[0:3], 0 offset:8\n";
  expectAll({
      {"gfx900", stored + "s_movk_i32 s8, 0x200\nbuffer_load_dword v0, off, s[0:3], s8", "71"},
      {"gfx900", stored + "buffer_load_dword v0, off, s[0:3], 4 offset:8", "72"},
      {"gfx900", stored + "v_mov_b32 v4, -4\nbuffer_load_dword v0, v4, s[0:3], 0 offen offset:12",
       "71"},
      {"gfx803",
       "buffer_store_dword v1, off, s[0:3], 0 offset:8\nv_mov_b32 v4, -4\n"
       "buffer_load_dword v0, v4, s[0:3], 0 offen offset:12",
       "0"},
      {"gfx900", "buffer_load_dword v0, off, s[0:3], 0 offset:2", "buffer-swizzle-crossing"},
  });
}

TEST(Hardware, GlobalAndFlat) {
  const std::string minusEight = "v_mov_b32 v3, -8\nglobal_load_b32 v0, v3, s[4:5] offset:16";
  const std::string belowLds =
      "s_mov_b64 s[8:9], src_shared_base\ns_sub_u32 s8, s8, 4\ns_subb_u32 s9, s9, 0\n"
      "v_mov_b32 v4, s8\nv_mov_b32 v5, s9\nv_mov_b32 v3, 0\nds_store_b32 v3, v1 offset:4\n"
      "flat_load_b32 v0, v[4:5] offset:8";
  expectAll({
      {"gfx900", "global_load_dword v0, v[0:1], off offset:-4", "1020"},
      {"gfx1200", minusEight, "stray"},
      {"gfx1250", minusEight, "1032"},
      {"gfx1250", "global_load_b32 v0, v2, s[4:5] offset:8 scale_offset", "1036"},
      {"gfx1100", belowLds, "flat-aperture"},
      {"gfx1250", belowLds, "4"},
      {"gfx1010", "flat_load_dword v0, v[0:1] offset:8", "flat-segment-offset"},
      {"gfx1030", "flat_load_dword v0, v[0:1] offset:8", "1032"},
      {"gfx900", "global_store_byte v[0:1], v2, off offset:3072", "stray"},
      {"gfx900", "global_atomic_add v0, v[0:1], v1, off glc", "1028"},
      {"gfx900", "global_atomic_add v[0:1], v1, off offset:2", "atomic-alignment"},
  });
}

TEST(Hardware, FlatScratch) {
  const std::string negative =
      "s_mov_b32 s8, 0\nscratch_store_b32 off, v1, s8 offset:4\nv_mov_b32 v3, -4\n"
      "scratch_load_b32 v0, v3, off offset:8";
  const std::string carrying = "s_mov_b32 s8, 2\nv_mov_b32 v3, 2\nscratch_store_dword v3, v1, "
                               "s8\nscratch_load_dword v0, off, off offset:4";
  expectAll({
      {"gfx1100", negative, "scratch-negative-register"},
      {"gfx1200", negative, "4"},
      {"gfx1100", carrying, "scratch-svs-swizzle"},
      {"gfx942", carrying, "4"},
      {"gfx942", "s_mov_b32 s8, 8\nscratch_load_dword v0, off, s8 offset:-4",
       "scratch-negative-offset"},
      {"gfx1010", "v_mov_b32 v3, 8\nscratch_load_ubyte v0, v3, off offset:-3",
       "scratch-negative-unaligned-offset"},
  });
}

TEST(Hardware, Lds) {
  const std::string stored = "s_mov_b32 m0, -1\nv_mov_b32 v3, 0\nds_write_b32 v3, v1 offset:512\n";
  const std::string negative = stored + "v_mov_b32 v4, -4\nds_read_b32 v0, v4 offset:516";
  const std::string limited = stored + "s_mov_b32 m0, 0x100\nds_read_b32 v0, v3 offset:512";
  const std::string appended =
      stored + "s_mov_b32 m0, 0x1f0\nds_append v4 offset:16\nds_read_b32 v0, v3 offset:512";
  expectAll({
      {"gfx600", negative, "0"},
      {"gfx700", negative, "4"},
      {"gfx803", limited, "0"},
      {"gfx900", limited, "4"},
      {"gfx900", stored + "ds_read2st64_b32 v[4:5], v3 offset0:1 offset1:2\nv_mov_b32 v0, v5", "4"},
      {"gfx900", stored + "ds_read2_b64 v[4:7], v3 offset1:64\nv_mov_b32 v0, v6", "4"},
      {"gfx700", stored + "ds_read_b32 v0, v3 offset:514", "4"},
      {"gfx900", appended, "8"},
      {"gfx900", appended, "4", {{"ds-append-address", "immediate-only"}}},
      {"gfx942",
       "s_mov_b32 m0, 64\nglobal_load_lds_dword v[0:1], off offset:8\nv_mov_b32 v3, "
       "76\nds_read_b32 v0, v3",
       "1032"},
  });
}

TEST(Hardware, ArithmeticAndControl) {
  expectAll({
      {"gfx803", "v_mov_b32 v0, -1\nv_add_u16 v0, 1, v2", "2"},
      {"gfx1030", "v_mov_b32 v0, 0x70000\nv_add_nc_u16 v0, 1, v2", "458754"},
      {"gfx1100", "v_mov_b32 v0, 5\nv_mov_b16 v0.h, v2.l", "65541"},
      {"gfx900",
       "v_mov_b32 v3, 0x80ff\nv_add_u32_sdwa v0, sext(v3), v2 dst_sel:BYTE_1 dst_unused:UNUSED_PAD "
       "src0_sel:BYTE_1 src1_sel:DWORD",
       "33024"},
      {"gfx900", "v_mov_b32 v3, 0x20001\nv_pk_sub_u16 v0, v3, v2 op_sel:[1,0] op_sel_hi:[0,0]",
       "1"},
      {"gfx900", "v_sub_u32 v0, v2, 2 clamp", "0"},
      {"gfx900", "v_mov_b32_dpp v0, v2 row_shl:2 row_mask:0xf bank_mask:0xf", "3"},
      {"gfx1100",
       "v_mov_b32 v0, 9\nv_mov_b32 v3, 7\nv_dual_mov_b32 v3, v0 :: v_dual_mov_b32 v0, v3", "7"},
      {"gfx900",
       "v_mov_b32 v0, 1\nv_cmp_ne_u32 vcc, 1, v2\ns_and_saveexec_b64 s[8:9], vcc\nv_mov_b32 v0, "
       "2\ns_mov_b64 exec, s[8:9]",
       "1"},
      {"gfx900",
       "s_mov_b32 s8, 2\ns_set_gpr_idx_on s8, gpr_idx(SRC0)\nv_mov_b32 v3, "
       "v0\ns_set_gpr_idx_off\nv_mov_b32 v0, v3",
       "1"},
      {"gfx1250",
       "s_set_vgpr_msb 0x40\nv_mov_b32 v2, 9\ns_set_vgpr_msb 0x1\nv_add_nc_u32 v0, v2, "
       "v2\ns_set_vgpr_msb 0",
       "10"},
      {"gfx900", "again:\ns_branch again", "the code does not end"},
      {"gfx900", "s_memtime s[8:9]", "the instruction s_memtime"},
  });
}

} // namespace
} // namespace addrfuzz
