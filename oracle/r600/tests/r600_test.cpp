// The R600 emulator on assembly in llc's syntax, judged against the IR that it stands for.
#include "oracle/ir_module.h"
#include "oracle/judge.h"

#include <gmock/gmock.h>

#include <random>

namespace addrfuzz {
namespace {

constexpr std::string_view ir = R"(
declare i32 @llvm.r600.read.tidig.x()
define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %lane = call i32 @llvm.r600.read.tidig.x()
  %from = getelementptr i8, ptr addrspace(1) %in, i32 40000
  %word = load i32, ptr addrspace(1) %from
  %constant = load i32, ptr addrspace(9) inttoptr (i32 4100 to ptr addrspace(9))
  %sum = add i32 %word, %constant
  %byte = trunc i32 %sum to i8
  %to = getelementptr i8, ptr addrspace(1) %out, i32 %lane
  store i8 %byte, ptr addrspace(1) %to
  ret void
})";

/// The sum goes through an indexed register, which is another one in each lane.
constexpr std::string_view assembly = R"(
k:
	ALU 0, @8, KC0[CB0:0-32], KC1[]
	TEX 0 @6
	ALU 16, @9, KC0[CB0:0-32], KC1[CB1:256-288]
	MEM_RAT MSKOR T3.XW, T1.X
	CF_END
	PAD
	Fetch clause starting at 6:
	  VTX_READ_32 T2.X, T2.X, 40000, #1
	ALU clause starting at 8:
	  MOV * T2.X, KC0[2].Z,
	ALU clause starting at 9:
	  ADD_INT   T0.W, T2.X, KC1[0].Y,
	  ADD_INT * T1.W, KC0[2].Y, T0.X,  BS:VEC_120/SCL_212
	  LSHR   T1.X, PS, literal.x,
	  AND_INT * T0.W, PV.W, literal.y,
	2(2.802597e-45), 255(3.573311e-43)
	  MOVA_INT * AR.x (MASKED), T0.X,
	  MOV * T(10 + AR.x).X+, T0.W,
	  MOV * T0.Y, T(10 + AR.x).X+,
	  AND_INT * T1.W, T1.W, literal.x,
	3(4.203895e-45), 0(0.000000e+00)
	  LSHL * T1.W, PV.W, literal.x,
	3(4.203895e-45), 0(0.000000e+00)
	  MOV   T0.Y, T1.W,
	  MOV * T0.Z, T0.Y,
	  LSHL   T3.X, PV.Z, PV.Y,
	  LSHL * T3.W, literal.x, PV.Y,
	255(3.573311e-43), 0(0.000000e+00)
)";

class R600 : public testing::Test {
protected:
  Judgement judged(std::string_view from = "", std::string_view to = "",
                   const Readings &profile = {}) const {
    std::string text(assembly);
    text.replace(text.find(from), from.size(), to);
    return judge(kernel, trial, *loadMachineCode({Code::Form::Assembly, text}, target).value(),
                 profile);
  }

  Target target = Target::parse("cypress");
  IrModule module{ir, target};
  Kernel kernel{*module.function("k"), target};
  Trial trial = prepareTrial(kernel, {.kernel = "k",
                                      .groupSize = {7, 1, 1},
                                      .arguments = {{{.object = 0}}, {{.object = 1}}},
                                      .objects = {{"out", 0x101, 7}, {"in", 0x8000'0000, 1 << 16}}})
                    .value();
};

TEST_F(R600, RunsGroupsFetchesAndMaskedStores) {
  const Judgement judgement = judged();
  EXPECT_EQ(judgement.verdict, Verdict::Agree) << judgement.reason;
  ASSERT_EQ(judgement.assumedRules.size(), 1U);
  EXPECT_EQ(judgement.assumedRules[0]->name, "r600-fetch-offset");
  EXPECT_EQ(judged("", "", {{"r600-fetch-offset", "signed"}}).verdict, Verdict::Miscompile);
}

TEST_F(R600, PassesValuesThroughLds) {
  constexpr std::string_view indexed = "MOVA_INT * AR.x (MASKED), T0.X,\n"
                                       "\t  MOV * T(10 + AR.x).X+, T0.W,\n"
                                       "\t  MOV * T0.Y, T(10 + AR.x).X+,";
  const auto through = [](const std::string &write) {
    return write + " * T0.X, T0.W,\nLDS_UBYTE_READ_RET * OQAP, T0.X\nMOV * T0.Y, OQAP,";
  };
  EXPECT_EQ(judged(indexed, through("LDS_BYTE_WRITE")).verdict, Verdict::Agree);
  std::string elsewhere = through("LDS_BYTE_WRITE");
  elsewhere.replace(elsewhere.find("T0.X"), 4, "T1.X");
  EXPECT_EQ(judged(indexed, elsewhere).verdict, Verdict::Miscompile);
}

TEST_F(R600, PinsAWrongOffsetOnItsFetch) {
  const Judgement judgement = judged("40000", "40004");
  ASSERT_EQ(judgement.verdict, Verdict::Miscompile);
  EXPECT_EQ(judgement.discrepancies[0].family, Family::R600);
  EXPECT_EQ(judgement.discrepancies[0].instruction, "VTX_READ_32 T2.X, T2.X, 40004, #1");
  EXPECT_THAT(judgement.discrepancies[0].expected, testing::StartsWith("in+0x9c40"));
}

TEST_F(R600, CatchesWrongConstantsRegistersAndStores) {
  for (const auto &[from, to] : {std::pair("CB1:", "CB2:"),
                                 {"256-288", "256-256"},
                                 {"KC1[0].Y", "KC1[1].Y"},
                                 {"T0.Y, T(10", "T0.Y, T(11"},
                                 {"* T(10", "* T(125"},
                                 {"2(2.8", "1(2.8"}})
    EXPECT_EQ(judged(from, to).verdict, Verdict::Miscompile) << to;
}

TEST_F(R600, IsInconclusiveOnWhatItDoesNotModel) {
  for (const auto &[from, to] : {std::pair("ADD_INT *", "MUL_IEEE *"),
                                 {"TEX 0 @6", "JUMP @4 POP:1"},
                                 {"#1", "#2"},
                                 {"KC0[2].Z", "PV.X"},
                                 {"ALU 16", "ALU 17"}})
    EXPECT_EQ(judged(from, to).verdict, Verdict::Inconclusive) << to;
}

TEST_F(R600, SurvivesDamagedAssembly) {
  std::mt19937 random(1);
  std::map<Verdict, unsigned> verdicts;
  for (int round = 0; round < 2000; ++round) {
    const std::string_view from = assembly.substr(random() % (assembly.size() - 8), 8);
    std::string to(from);
    to[random() % 8] = "0189-XWT*(, \n"[random() % 13];
    ++verdicts[judged(from, to).verdict];
  }
  EXPECT_GT(verdicts[Verdict::Inconclusive], 500U);
  EXPECT_GT(verdicts[Verdict::Miscompile], 20U);
}

} // namespace
} // namespace addrfuzz
