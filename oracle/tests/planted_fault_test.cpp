// Faults planted in llc's code must be caught: by sampling, or by the solver where one input shows
// them.
#include "oracle/proof.h"
#include "oracle/tests/compiled_kernel.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

namespace addrfuzz {
namespace {

using enum ProofResult::Outcome;

struct FamilyKernel {
  Family family;
  const char *instruction; ///< Matches the mnemonic of the load under test.
  const char *parameters, *body;
  bool hasCarry = false;
};

// Each loads %v from 40 bytes past an address that depends on %i.
const FamilyKernel familyKernels[] = {
    {Family::Smem, "s_load_(dword|b32)", "ptr addrspace(4) align 4 %in, i64 %i", R"(
  %p = getelementptr i32, ptr addrspace(4) %in, i64 %i
  %q = getelementptr inbounds i8, ptr addrspace(4) %p, i64 40
  %v = load i32, ptr addrspace(4) %q)",
     true},
    {Family::Global, "global_load_[a-z0-9]+", "ptr addrspace(1) %in, i64 %i", R"(
  %wide = zext i32 %t to i64
  %index = xor i64 %wide, %i
  %p = getelementptr i32, ptr addrspace(1) %in, i64 %index
  %q = getelementptr inbounds i8, ptr addrspace(1) %p, i64 40
  %v = load i32, ptr addrspace(1) %q)",
     true},
    {Family::Flat, "flat_load_[a-z0-9]+", "i64 %in, i64 %i", R"(
  %wide = zext i32 %t to i64
  %index = xor i64 %wide, %i
  %made = inttoptr i64 %in to ptr
  %p = getelementptr i32, ptr %made, i64 %index
  %q = getelementptr inbounds i8, ptr %p, i64 40
  %v = load i32, ptr %q)",
     true},
    {Family::Scratch, "(scratch|buffer)_load_[a-z0-9]+", "i32 %i, i32 %j", R"(
  %a = alloca [64 x i32], addrspace(5)
  %small = and i32 %i, 15
  %w = getelementptr i32, ptr addrspace(5) %a, i32 %j
  store volatile i32 %t, ptr addrspace(5) %w
  %slot = lshr i32 %t, 10
  %index = or i32 %small, %slot
  %p = getelementptr i32, ptr addrspace(5) %a, i32 %index
  %q = getelementptr inbounds i8, ptr addrspace(5) %p, i32 40
  store volatile i32 77, ptr addrspace(5) %q
  %v = load volatile i32, ptr addrspace(5) %q)"},
    {Family::Ds, "ds_(read|load)_b32", "i32 %i", R"(
  %small = and i32 %i, 15
  %index = add i32 %small, %t
  %p = getelementptr i32, ptr addrspace(3) @lds, i32 %index
  %q = getelementptr inbounds i8, ptr addrspace(3) %p, i32 40
  %mark = xor i32 %t, 12345
  store volatile i32 %mark, ptr addrspace(3) %q
  %v = load volatile i32, ptr addrspace(3) %q)"},
    {Family::Buffer, "buffer_load_[a-z0-9]+", "<4 x i32> %in, i32 %i", R"(
  %index = xor i32 %t, %i
  %bytes = shl i32 %index, 3
  %offset = add nuw i32 %bytes, 40
  %v = call i32 @llvm.amdgcn.raw.buffer.load.i32(<4 x i32> %in, i32 %offset, i32 0, i32 0))"},
};

std::string moduleOf(std::string_view parameters, std::string_view body) {
  return fmt::format(R"(
@lds = internal addrspace(3) global [2048 x i32] poison
define amdgpu_kernel void @k(ptr addrspace(1) %out, {}) {{
  %t = call i32 @llvm.amdgcn.workitem.id.x(){}
  %own = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %v, ptr addrspace(1) %own
  ret void
}})",
                     parameters, body);
}

CompiledKernel compiled(const FamilyKernel &sample, const char *cpu) {
  return {moduleOf(sample.parameters, sample.body), cpu};
}

void expectCaught(const CompiledKernel &kernel, const FamilyKernel &sample,
                  const std::string &faulty) {
  const Judgement judgement = kernel.judgeOnLaunches(faulty);
  ASSERT_EQ(judgement.verdict, Verdict::Miscompile) << faulty;
  const Discrepancy &first = judgement.discrepancies.front();
  EXPECT_EQ(first.family, sample.family);
  EXPECT_TRUE(first.accessText.contains("%v = ")) << first.accessText;
  EXPECT_TRUE(first.instruction.contains("load") || first.instruction.contains("read"))
      << first.instruction;
  EXPECT_NE(first.expected, first.actual);
}

TEST(PlantedFault, ACorruptedAddressIsCaughtInEachFamily) {
  for (const char *cpu : {"gfx900", "gfx942", "gfx1030", "gfx1100", "gfx1200"}) {
    for (const FamilyKernel &sample : familyKernels) {
      SCOPED_TRACE(fmt::format("{} {}", cpu, nameOf(sample.family)));
      const CompiledKernel kernel = compiled(sample, cpu);
      ASSERT_EQ(kernel.judgeOnLaunches(kernel.assembly()).verdict, Verdict::Agree);

      const std::string load = fmt::format("^(\t{} [sv][0-9]+, )", sample.instruction);
      const bool isScalar = sample.family == Family::Smem;
      const int groups = std::string_view(sample.instruction).contains('(') ? 2 : 1;
      const std::string middle = fmt::format("\\g<{}>", groups + 1);
      expectCaught(kernel, sample,
                   kernel.edited(load + "(.*)(offset:40|0x28)",
                                 "\\1" + middle + (isScalar ? "0x2c" : "offset:44")));
      const char *otherRegister = isScalar ? "s[40:41]" : sample.hasCarry ? "v[40:41]" : "v40";
      const std::string address = "(v[0-9]+|[sv]\\[[0-9:]+\\]|off)(.*(offset:40|0x28))";
      expectCaught(
          kernel, sample,
          kernel.edited(load + address, fmt::format("\\1{}\\{}", otherRegister, groups + 2)));
    }
  }
}

TEST(PlantedFault, ADroppedCarryIsCaught) {
  for (const FamilyKernel &sample : familyKernels) {
    if (!sample.hasCarry)
      continue;
    SCOPED_TRACE(nameOf(sample.family));
    const CompiledKernel kernel = compiled(sample, "gfx900");
    expectCaught(kernel, sample,
                 sample.family == Family::Smem
                     ? kernel.edited("s_addc_u32 (s[0-9]+, s[0-9]+, s[0-9]+)", "s_add_u32 \\1")
                     : kernel.edited("v_addc_co_u32_e32 (v[0-9]+), vcc, (.*), vcc",
                                     "v_add_u32_e32 \\1, \\2"));
  }
}

TEST(PlantedFault, RightCodeIsProvedAndAFaultOnOneInputIsFound) {
  for (const char *cpu : {"gfx900", "gfx1200"}) {
    for (const FamilyKernel &sample : familyKernels) {
      SCOPED_TRACE(fmt::format("{} {}", cpu, nameOf(sample.family)));
      const CompiledKernel kernel = compiled(sample, cpu);
      const ProofOptions options{.example = &kernel.ordinaryLaunch()};
      const ProofResult right = prove(kernel.kernel(), *kernel.load(kernel.assembly()), options);
      EXPECT_EQ(right.outcome, Proved) << right.reason;

      // These two store where they load, so moving both changes nothing that can be seen.
      if (sample.family == Family::Scratch || sample.family == Family::Ds)
        continue;
      // The code of a kernel that changes %i for one value of it stands in for a faulty compiler.
      const std::string type =
          std::string_view(sample.parameters).contains("i64 %i") ? "i64" : "i32";
      std::string parameters = sample.parameters;
      parameters.replace(parameters.rfind("%i"), 2, "%given");
      const std::string fault = fmt::format("\n  %hit = icmp eq {0} %given, 1592594993\n"
                                            "  %i = select i1 %hit, {0} 1592594994, {0} %given",
                                            type);
      const std::string faulty =
          CompiledKernel(moduleOf(parameters, fault + sample.body), cpu).assembly();
      const ProofResult wrong = prove(kernel.kernel(), *kernel.load(faulty), options);
      EXPECT_EQ(kernel.judgeOnLaunches(faulty).verdict, Verdict::Agree);
      ASSERT_EQ(wrong.outcome, Refuted) << wrong.reason;
      EXPECT_EQ(wrong.judgement.verdict, Verdict::Miscompile);
    }
  }
}

TEST(PlantedFault, AFaultOnOneInputIsFoundInLdsScratchBranchesAndCalls) {
  // %fault is 0 in the IR, and 1 in the faulty code for one value of %key.
  constexpr std::string_view bodies[] = {
      R"(
  %p = getelementptr i32, ptr addrspace(3) @lds, i32 %t
  store volatile i32 %key, ptr addrspace(3) %p
  %q = getelementptr i32, ptr addrspace(3) %p, i32 %fault
  %v = load volatile i32, ptr addrspace(3) %q)",
      R"(
  %a = alloca [8 x i32], addrspace(5)
  store volatile i32 %key, ptr addrspace(5) %a
  %q = getelementptr i32, ptr addrspace(5) %a, i32 %fault
  %v = load volatile i32, ptr addrspace(5) %q)",
      R"(
  %odd = trunc i32 %t to i1
  br i1 %odd, label %some, label %all
some:
  %q = getelementptr i32, ptr addrspace(1) %in, i32 %fault
  %got = call i32 @get(ptr addrspace(1) %q)
  br label %all
all:
  %v = phi i32 [ %got, %some ], [ 0, %0 ])"};
  const std::string callee =
      "\ndefine internal i32 @get(ptr addrspace(1) %p) noinline norecurse {\n"
      "  %v = load i32, ptr addrspace(1) %p\n  ret i32 %v\n}";
  for (const std::string_view body : bodies) {
    SCOPED_TRACE(body);
    const auto withFault = [&](const char *result) {
      const std::string fault = fmt::format(
          "\n  %hit = icmp eq i32 %key, -559038737\n  %fault = select i1 %hit, i32 {}, i32 0",
          result);
      return CompiledKernel(
          moduleOf("ptr addrspace(1) %in, i32 %key", fault + std::string(body)).append(callee),
          "gfx1100");
    };
    const CompiledKernel kernel = withFault("0");
    const ProofResult right = prove(kernel.kernel(), *kernel.load(kernel.assembly()));
    EXPECT_EQ(right.outcome, Proved) << right.reason;
    const ProofResult wrong = prove(kernel.kernel(), *kernel.load(withFault("1").assembly()));
    ASSERT_EQ(wrong.outcome, Refuted) << wrong.reason;
    EXPECT_EQ(wrong.launch.arguments[2][0].bits, 0xdeadbeef);
  }
}

TEST(PlantedFault, IsCaughtUnderEveryOperatingSystem) {
  const std::string ir = moduleOf(familyKernels[1].parameters, familyKernels[1].body);
  for (const char *cpu : {"gfx900", "gfx1100"}) {
    for (const Os os : {Os::AmdPal, Os::Mesa3d, Os::Unknown}) {
      const CompiledKernel kernel(ir, cpu, os);
      const Judgement judgement = kernel.judgeOnLaunches(kernel.assembly());
      EXPECT_EQ(judgement.verdict, Verdict::Agree) << judgement.reason << kernel.assembly();
      expectCaught(kernel, familyKernels[1], kernel.edited("offset:40", "offset:44"));
    }
  }
}

TEST(Proof, IsWithheldWhereSomethingWasCutOff) {
  const auto outcomeOf = [](std::string_view body, uint64_t steps = defaultSolverSteps) {
    const CompiledKernel kernel(moduleOf("ptr addrspace(1) %in, i32 %i", body), "gfx900");
    return prove(kernel.kernel(), *kernel.load(kernel.assembly()), {.steps = steps}).outcome;
  };
  const std::string load = "\n  %p = getelementptr i32, ptr addrspace(1) %in, i32 %i\n  %x = load "
                           "i32, ptr addrspace(1) %p\n";
  EXPECT_EQ(outcomeOf(load + "%v = add i32 %x, 1"), Proved);
  EXPECT_EQ(outcomeOf(load + "%v = add i32 %x, 1", 10), Undecided);
  EXPECT_EQ(outcomeOf(load + "%f = uitofp i32 %x to float\n %v = bitcast float %f to i32"),
            Undecided);
  // No launch is valid: the address is poison.
  EXPECT_EQ(
      outcomeOf("\n %n = add nuw i32 -1, 1\n %p = getelementptr i32, ptr addrspace(1) %in, i32 %n\n"
                "%v = load i32, ptr addrspace(1) %p"),
      Undecided);
}

TEST(Judge, TellsTheVerdictsApart) {
  const CompiledKernel kernel(moduleOf("ptr addrspace(4) %in",
                                       "\n %p = getelementptr i8, ptr addrspace(4) %in, i64 6\n"
                                       "%v = load i32, ptr addrspace(4) %p, align 4"),
                              "gfx1100");
  const Judgement open = kernel.judgeOnLaunches(kernel.assembly());
  ASSERT_EQ(open.verdict, Verdict::Disputed);
  EXPECT_EQ(open.discrepancies[0].rule->name, "smem-low-bits");
  EXPECT_EQ(kernel.judgeOnLaunches(kernel.assembly(), {{"smem-low-bits", "after-sum"}}).verdict,
            Verdict::Agree);
  const Judgement settled =
      kernel.judgeOnLaunches(kernel.assembly(), {{"smem-low-bits", "per-component"}});
  ASSERT_EQ(settled.verdict, Verdict::Miscompile);
  EXPECT_EQ(settled.discrepancies[0].rule->name, "smem-low-bits");

  const std::string load = "s_load_b32 (s[0-9]+), s\\[([0-9]+):([0-9]+)\\], 0x6";
  const std::string rebased =
      "s_add_u32 s\\2, s\\2, 10\n s_addc_u32 s\\3, s\\3, 0\n s_load_b32 \\1, s[\\2:\\3], -0x4";
  EXPECT_EQ(kernel.judgeOnLaunches(kernel.edited(load, rebased)).verdict, Verdict::Hazard);
  const Judgement unknown =
      kernel.judgeOnLaunches(kernel.edited("s_endpgm", "s_sendmsg_rtn_b32 s9, 0x80\n s_endpgm"));
  EXPECT_EQ(unknown.verdict, Verdict::Inconclusive);
  EXPECT_TRUE(unknown.reason.contains("s_sendmsg_rtn_b32"));
}

} // namespace
} // namespace addrfuzz
