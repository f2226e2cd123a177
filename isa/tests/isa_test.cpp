#include "isa/code_object.h"
#include "support/input_error.h"

#include <gtest/gtest.h>

namespace addrfuzz {
namespace {

using enum Operand::Kind;

constexpr uint64_t base = 0x10'0000'0000;

CodeObject load(const char *cpu, const std::string &body, const std::string &after = "") {
  const Target target = Target::parse(cpu);
  const std::string text =
      ".text\n.type f,@function\nf:\n" + body + "\n.Lend:\n.size f, .Lend-f\n" + after;
  auto object = CodeObject::load({Code::Form::Assembly, text}, target, base, {{"GIVEN", 77}});
  if (!object)
    throw InputError(object.error());
  return *std::move(object);
}

TEST(Target, TakesTheSpellingsThatUsersHave) {
  EXPECT_EQ(Target::parse(" GFX1100 ").cpu, "gfx1100");
  EXPECT_EQ(Target::parse("tahiti").generation, Generation::Gfx6);
  EXPECT_EQ(Target::parse("gfx90a:xnack+").features, "+xnack");
  EXPECT_EQ(Target::parse("gfx1030").waveSize, 32U);
  EXPECT_EQ(Target::parse("gfx1030:wavefrontsize64+").waveSize, 64U);
  EXPECT_FALSE(Target::parse("gfx900").flatScratch);
  EXPECT_TRUE(Target::parse("gfx900:enable-flat-scratch+").flatScratch);
  EXPECT_EQ(Target::parse("gfx900:xnack+").withFeatures("-xnack").id(), "gfx900:xnack-");
  for (const char *wrong :
       {"gfx9999", "", "gfx900:xnack", "gfx900:wavefrontsize32+", "gfx1250:wavefrontsize64+"})
    EXPECT_THROW(Target::parse(wrong), InputError) << wrong;
}

TEST(Target, DescribesRunsOfGenerations) {
  using enum Generation;
  EXPECT_EQ(describe(GenerationSet::between(Gfx9, Gfx950) | GenerationSet{Gfx11, Gfx12}),
            "gfx9 to gfx950, gfx11, gfx12");
}

TEST(Instruction, ParsesOperandsAndModifiers) {
  const auto load = parseInstruction(
      "\tbuffer_load_dword v1, v[2:3], ttmp[4:7], -1 idxen offen offset:0x10 ; why\r");
  ASSERT_TRUE(load);
  ASSERT_EQ(load->operands.size(), 4U);
  EXPECT_EQ(load->operands[1].count, 2U);
  EXPECT_EQ(load->operands[2].first, sreg::ttmp0 + 4);
  EXPECT_EQ(load->operands[3].number, -1);
  EXPECT_TRUE(load->has("idxen"));
  EXPECT_EQ(load->numberOf("offset"), 16);

  const auto fma = parseInstruction("v_fma_f16_e64 v0.h, -|v1.l|, -0.5, vcc_hi op_sel:[0,1,0,1]");
  ASSERT_TRUE(fma);
  EXPECT_EQ(fma->mnemonic, "v_fma_f16");
  EXPECT_EQ(fma->operands[0].half, Operand::Half::High);
  EXPECT_TRUE(fma->operands[1].negate && fma->operands[1].absolute);
  EXPECT_EQ(fma->operands[2].kind, Float);
  EXPECT_EQ(fma->operands[3].first, sreg::vcc + 1);
  EXPECT_EQ(fma->numberOf("op_sel"), 0b1010);

  const auto pair =
      parseInstruction("v_dual_mov_b32 v0 /*v256*/, 0 :: v_dual_add_nc_u32 v1, s2, v3");
  ASSERT_TRUE(pair);
  EXPECT_EQ(pair->operands.size(), 2U);
  EXPECT_EQ(pair->paired.at(0).operands.size(), 3U);
  for (const char *other : {"", ".text", "label:", "v_mov_b32 v0,,v1"})
    EXPECT_FALSE(parseInstruction(other)) << other;
}

TEST(CodeObject, ReadsTheEncodedOffsetRatherThanTheWrittenOne) {
  for (const char *cpu : {"gfx600", "gfx700", "gfx900", "gfx1100"}) {
    const CodeObject object = load(cpu, "buffer_load_dword v0, off, s[0:3], 0 offset:4100");
    EXPECT_EQ(object.listing("f").at(0).instruction->numberOf("offset"), 4) << cpu;
  }
}

TEST(CodeObject, ListsGfx7WithItsLiteralsAndBranches) {
  const CodeObject object = load("gfx700", "s_load_dword s0, s[2:3], 0x1000\n"
                                           "s_cbranch_scc1 .Lend\n"
                                           "v_mov_b32_e32 v0, 0x12345\n"
                                           "s_mov_b32 s1, GIVEN@abs32@lo\n"
                                           "s_movk_i32 s1, 0xff\n"
                                           "s_endpgm");
  const std::vector<ListedInstruction> listing = object.listing("f");
  std::vector<uint64_t> offsets;
  offsets.reserve(listing.size());
  for (const ListedInstruction &listed : listing)
    offsets.push_back(listed.offset);
  EXPECT_EQ(offsets, (std::vector<uint64_t>{0, 8, 12, 20, 28, 32}));
  EXPECT_EQ(listing[0].instruction->operands[2].number, 0x1000);
  EXPECT_EQ(listing[1].instruction->operands[0].number, 6);
  EXPECT_EQ(listing[3].instruction->operands[1].number, 77);
}

TEST(CodeObject, RelocatesReferencesToData) {
  const CodeObject object =
      load("gfx900", "s_mov_b32 s0, g@abs32@hi\ns_add_u32 s0, s0, g@rel32@lo+4",
           ".data\n.long 0\n.globl g\ng:\n.long 5\n");
  const uint64_t variable = object.symbol("g")->address, function = object.symbol("f")->address;
  EXPECT_EQ(object.bytesAt(variable, 1), "\5");
  EXPECT_EQ(object.instructionAt(function)->operands[1].number, base >> 32);
  EXPECT_EQ(object.instructionAt(function + 8)->operands[2].number, variable + 4 - (function + 12));
}

TEST(CodeObject, SaysWhyItCannotLoad) {
  const auto errorOf = [](const Code &code, const char *cpu) {
    return CodeObject::load(code, Target::parse(cpu), base).error();
  };
  EXPECT_TRUE(errorOf({Code::Form::Assembly, "\nv_nonsense v0\n"}, "gfx900").contains("line 2"));
  EXPECT_TRUE(
      errorOf({Code::Form::Object, std::string(200, 'x')}, "gfx900").contains("not an amdgcn ELF"));
  EXPECT_TRUE(errorOf({Code::Form::Object, ""}, "gfx600").contains("give its assembly"));
}

} // namespace
} // namespace addrfuzz
