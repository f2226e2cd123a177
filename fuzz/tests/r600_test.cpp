// R600 from end to end: the generator, the reference, llc and the emulator.
// ADDRFUZZ_REFERENCE_KERNELS sets the number of kernels for each GPU, for a long run.
#include "compiler/llc.h"
#include "fuzz/tests/reference_samples.h"
#include "selector/rules.h"

#include <gtest/gtest.h>

#include <set>

namespace addrfuzz {
namespace {

class R600 : public testing::TestWithParam<const char *> {
protected:
  Target target = Target::parse(GetParam());
};

TEST_P(R600, TheReferenceAgreesInEveryMode) {
  const char *asked = std::getenv("ADDRFUZZ_REFERENCE_KERNELS");
  const uint64_t kernels = asked ? std::stoull(asked) : 250;
  const uint64_t firstSeed = uint64_t{static_cast<uint8_t>(target.cpu[1])} << 32;
  std::set<Mode> modes;
  for (uint64_t index = 0; index < kernels; ++index) {
    const Sample sample(firstSeed + index, Sample::optionsFor(target));
    std::vector<AccessSelection> accesses;
    const CompileResult code = ReferenceCompiler().compile(sample.function(), target, &accesses);
    ASSERT_TRUE(code) << code.error().message << "\n" << sample.text;
    const Judgement judgement = sample.judgeUnderEveryReading(*code);
    ASSERT_EQ(nameOf(judgement.verdict), "agree") << judgement.reason << "\n" << sample.text;
    for (const AccessSelection &access : accesses)
      modes.insert(access.mode);
  }
  using enum Mode;
  EXPECT_EQ(modes, (std::set{FetchBase, FetchAbsolute, StoreDwords, StoreMasked, ConstantCache,
                             ConstantFetch, RegisterDirect, RegisterIndexed}));
}

TEST_P(R600, ACorruptedOffsetInLlcsCodeIsCaught) {
  const std::string text = R"(
define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %i, i16 %half, i16 %zero) {
  %array = alloca [8 x i32], addrspace(5)
  %from = getelementptr i8, ptr addrspace(1) %in, i32 100
  %pair = load <2 x i32>, ptr addrspace(1) %from, align 4
  %slot = getelementptr i32, ptr addrspace(5) %array, i32 %i
  %constant = load i32, ptr addrspace(9) inttoptr (i32 20 to ptr addrspace(9))
  store volatile i32 %constant, ptr addrspace(5) %slot
  %third = getelementptr i32, ptr addrspace(5) %array, i32 3
  %late = getelementptr i8, ptr addrspace(5) %third, i16 %zero
  %back = load volatile i32, ptr addrspace(5) %late
  %both = insertelement <2 x i32> %pair, i32 %back, i32 1
  %to = getelementptr i8, ptr addrspace(1) %out, i32 200
  store <2 x i32> %both, ptr addrspace(1) %to
  store i16 %half, ptr addrspace(1) %out
  ret void
})";
  const Launch launch{.kernel = "k",
                      .arguments = {{{4, 0, 0}}, {{4, 0, 1}}, {{4, 3}}, {{2, 0x1234}}, {{2, 0}}},
                      .objects = {{"out", 1 << 20, 256}, {"in", 1U << 31, 256}}};
  const Sample sample(GeneratedKernel{.name = "k", .text = text, .launches = {launch}}, {target});
  const Code code = Llc(defaultLlc()).compile(sample.text, {target}).value();
  EXPECT_EQ(nameOf(sample.judgeUnderEveryReading(code).verdict), "agree") << code.bytes;
  for (const auto &[from, to] : {std::pair(", 100, #1", ", 104, #1"),
                                 {", 48, #3", ", 46, #3"},
                                 {"200(", "204("},
                                 {"[1].Y", "[1].Z"},
                                 {"T(0 + AR", "T(1 + AR"}}) {
    Code corrupted = code;
    const size_t at = corrupted.bytes.find(from);
    ASSERT_NE(at, std::string::npos) << from << "\n" << code.bytes;
    corrupted.bytes.replace(at, std::string_view(from).size(), to);
    EXPECT_EQ(nameOf(sample.judgeUnderEveryReading(corrupted).verdict), "miscompile") << from;
  }
}

INSTANTIATE_TEST_SUITE_P(, R600, testing::Values("cypress", "redwood", "cayman"));

TEST(R600Rules, BreakingAnyOneIsCaught) {
  const Target target = Target::parse("cypress");
  for (const SelectionRule &rule : r600Rules()) {
    bool caught = false;
    for (uint64_t seed = 0; seed < 2000 && !caught; ++seed) {
      const Sample sample(seed, Sample::optionsFor(target));
      const CompileResult code =
          ReferenceCompiler({false, &rule}).compile(sample.function(), target);
      caught = code && isFinding(sample.judgeUnderEveryReading(*code).verdict);
    }
    EXPECT_TRUE(caught) << rule.name;
  }
}

} // namespace
} // namespace addrfuzz
