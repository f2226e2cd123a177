// The reference's code for generated kernels: it does what the IR says, and a GPU could run it.
// ADDRFUZZ_REFERENCE_KERNELS sets the number of kernels for each generation, for a long run.
#include "fuzz/tests/reference_samples.h"
#include "oracle/search/launch_search.h"
#include "selector/tests/wait_check.h"
#include "support/files.h"
#include "triage/module_parts.h"

#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>

namespace addrfuzz {

void PrintTo(Generation generation, std::ostream *out) { *out << nameOf(generation); }

namespace {

using testing::IsEmpty;
using testing::Not;

/// The kernel as decoded from its bytes, with the body of each loop twice. A loop is entered just
/// after a copy of exec.
std::vector<Instruction> pathThrough(const Code &code, const Target &target) {
  std::vector<Instruction> path;
  size_t loopStart = 0;
  for (const ListingLine &line : loadMachineCode(code, target).value()->listing("k")) {
    const Instruction instruction = parseInstruction(line.text).value();
    path.push_back(instruction);
    if (instruction.mnemonic.starts_with("s_mov") && instruction.operands[1].first == sreg::exec)
      loopStart = path.size();
    if (instruction.mnemonic.starts_with("s_cbranch"))
      llvm::append_range(path, std::vector(path.begin() + loopStart, path.end()));
  }
  return path;
}

class Reference : public testing::TestWithParam<Generation> {
protected:
  static Sample sample(uint64_t index) {
    const std::vector<Target> targets = variantsOf(GetParam());
    return {seedOf(GetParam(), index), Sample::optionsFor(targets[index % targets.size()])};
  }

  static Code compile(const Sample &sample, bool metadata = false) {
    const CompileResult code =
        ReferenceCompiler({metadata}).compile(sample.function(), sample.target);
    if (!code)
      throw std::runtime_error(code.error().message + "\n" + sample.text);
    return *code;
  }

  static void expectAgreement(const Sample &sample, bool metadata) {
    const Judgement judgement = sample.judgeUnderEveryReading(compile(sample, metadata));
    ASSERT_EQ(nameOf(judgement.verdict), "agree")
        << sample.target.id() << ": " << judgement.reason
        << (judgement.discrepancies.empty() ? "" : judgement.discrepancies[0].instruction) << "\n"
        << sample.text;
  }
};

TEST_P(Reference, AgreesWithTheInterpreterUnderEveryReading) {
  const char *asked = std::getenv("ADDRFUZZ_REFERENCE_KERNELS");
  const uint64_t kernels = asked ? std::stoull(asked) : 48;
  for (uint64_t index = 0; index < kernels && !HasFailure(); ++index)
    expectAgreement(sample(index), index < 4);
}

TEST_P(Reference, AgreesWhenRunAsItIsWritten) {
  for (uint64_t index = 0; index < 24; ++index) {
    const Sample kernel = sample(index);
    const Selection selection = selectKernel(kernel.function(), kernel.target, {false}).value();
    const Judgement judgement =
        kernel.judgeUnderEveryReading({Code::Form::Unassembled, selection.assembly});
    ASSERT_EQ(nameOf(judgement.verdict), "agree") << judgement.reason << "\n" << kernel.text;
  }
}

TEST_P(Reference, AgreesOnEveryGpu) {
  uint64_t seed = 0;
  for (const std::string_view cpu : allCpus())
    if (const Target target = Target::parse(cpu); target.generation == GetParam())
      expectAgreement({++seed, Sample::optionsFor(target)}, true);
}

void expectAgreementOnSearchedLaunches(const std::string &text, const Target &target) {
  const IrModule module(text, target);
  const Code code = ReferenceCompiler().compile(text, {target}).value();
  const std::unique_ptr<MachineCode> machine = loadMachineCode(code, target).value();
  for (const std::string &name : entryPoints(module.module())) {
    const Kernel kernel(*module.function(name), target);
    // Only a barrier needs several waves.
    const Pins pins{.groupSize = Dim3{name.contains("barrier") ? 96U : 20U, 1, 1},
                    .groupCount = Dim3{1, 1, 1}};
    const std::vector<Trial> trials =
        searchLaunches(kernel, {.pins = pins, .maxLaunches = 1}).trials;
    ASSERT_THAT(trials, Not(IsEmpty())) << name;
    EXPECT_EQ(nameOf(judge(kernel, trials.front(), *machine).verdict), "agree") << name;
  }
}

TEST_P(Reference, AgreesOnWhatTheGeneratorLeavesOut) {
  expectAgreementOnSearchedLaunches(readFile("corpus/selector-seeds.ll"),
                                    representativeOf(GetParam()));
}

TEST_P(Reference, AgreesOnGdsAndOnWideFlatAtomicsInScratch) {
  using enum Generation;
  const std::string flatAtomic = R"(
define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %slot = alloca i64, addrspace(5)
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  store i64 -3, ptr addrspace(5) %slot
  %own = getelementptr i64, ptr addrspace(1) %out, i32 %id
  %global = addrspacecast ptr addrspace(1) %own to ptr
  %private = addrspacecast ptr addrspace(5) %slot to ptr
  %isOdd = trunc i32 %id to i1
  %either = select i1 %isOdd, ptr %private, ptr %global
  %old = atomicrmw add ptr %either, i64 7 monotonic
  %new = load i64, ptr %either
  %both = mul i64 %old, %new
  store i64 %both, ptr addrspace(1) %own
  ret void
})";
  const std::string gds = R"(
@shared = internal addrspace(2) global [64 x i32] poison
define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr [8 x i32], ptr addrspace(2) @shared, i32 1, i32 %id
  store i32 %id, ptr addrspace(2) %slot
  %old = atomicrmw add ptr addrspace(2) %slot, i32 7 monotonic
  %own = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %old, ptr addrspace(1) %own
  ret void
})";
  const Target target = representativeOf(GetParam());
  if (target.generation != Gfx6)
    expectAgreementOnSearchedLaunches(flatAtomic, target);
  if (target.isIn({Gfx6, Gfx7, Gfx8, Gfx9, Gfx10_1, Gfx10_3}))
    expectAgreementOnSearchedLaunches(gds, target);
}

TEST_P(Reference, CompilesOrCleanlyDeclinesWhatIsMadeForLlc) {
  unsigned compiled = 0;
  for (uint64_t index = 0; index < 16; ++index) {
    const Sample kernel(seedOf(GetParam(), index),
                        {.target = representativeOf(GetParam()), .launches = 1});
    if (!kernel.generated.features[static_cast<size_t>(Feature::Calls)])
      EXPECT_THAT(selectAccesses(kernel.function(), kernel.target), Not(IsEmpty())) << kernel.text;
    const CompileResult code = ReferenceCompiler({false}).compile(kernel.function(), kernel.target);
    if (code) {
      ++compiled;
      expectAgreement(kernel, false);
    } else {
      EXPECT_EQ(code.error().kind, CompileFailure::Kind::Unsupported) << code.error().message;
    }
  }
  EXPECT_GT(compiled, 0U);
}

TEST_P(Reference, CarriesItsWaitsAndNeedsThem) {
  std::map<std::string, bool> missedWithout = {{"s_wait", false}};
  if (GetParam() <= Generation::Gfx950)
    missedWithout["s_nop"] = false;
  if (GetParam() == Generation::Gfx12)
    missedWithout["s_wait_alu"] = false;
  for (uint64_t index = 0; index < 16; ++index) {
    const Sample kernel = sample(index);
    const std::vector<Instruction> path = pathThrough(compile(kernel), kernel.target);
    EXPECT_THAT(WaitCheck::problemsIn(path, kernel.target), IsEmpty()) << kernel.text;
    for (auto &[wait, missed] : missedWithout) {
      if (missed)
        continue;
      std::vector<Instruction> without = path;
      std::erase_if(without,
                    [&](const Instruction &one) { return one.mnemonic.starts_with(wait); });
      missed = !WaitCheck::problemsIn(without, kernel.target).empty();
    }
  }
  EXPECT_THAT(missedWithout, testing::Each(testing::Pair(testing::_, true)));
}

/// On gfx6 and gfx7 the loader itself compares each offset with its bytes.
TEST_P(Reference, OffsetsAreEncodedAsChosen) {
  for (uint64_t index = 0; index < 16; ++index) {
    const Sample kernel = sample(index);
    std::vector<int64_t> encoded;
    for (const Instruction &instruction : pathThrough(compile(kernel), kernel.target))
      if (const std::optional<Folds> folds = foldsOf(instruction, kernel.target))
        encoded.push_back(folds->immediate);
    const std::vector<AccessSelection> accesses =
        selectKernel(kernel.function(), kernel.target)->accesses;
    ASSERT_THAT(accesses, Not(IsEmpty()));
    for (const AccessSelection &access : accesses)
      if (access.mode != Mode::DsPair && access.mode != Mode::DsPairSt64)
        EXPECT_THAT(encoded, testing::Contains(access.folds.immediate)) << kernel.text;
  }
}

INSTANTIATE_TEST_SUITE_P(, Reference,
                         testing::ValuesIn(amdgcnGenerations().begin(), amdgcnGenerations().end()),
                         [](const auto &generation) {
                           return llvm::join(llvm::split(nameOf(generation.param), '.'), "_");
                         });

} // namespace
} // namespace addrfuzz
