// `addrfuzz explain`, end to end.
#include "cli/tests/program.h"
#include "compiler/tests/scripted_llc.h"

#include <gmock/gmock.h>
#include <llvm/Support/JSON.h>

namespace addrfuzz {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

constexpr std::string_view loop = R"(
@tile = internal addrspace(3) global [2048 x float] poison
define amdgpu_kernel void @scale(ptr addrspace(1) %out, ptr %in, i32 %n) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %row = getelementptr float, ptr %in, i32 %i
  %from = getelementptr i8, ptr %row, i64 48
  %x = load volatile float, ptr %from
  %y = fmul float %x, 2.0
  %own = getelementptr inbounds [16 x float], ptr addrspace(3) @tile, i32 2, i32 %id
  store volatile float %x, ptr addrspace(3) %own
  %to = getelementptr [16 x float], ptr addrspace(1) %out, i32 1, i32 %id
  store float %y, ptr addrspace(1) %to
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
})";

TEST(ExplainCommand, ShowsModesRefusalsAndInstructionsInALoop) {
  const ProcessResult result = runAddrfuzz({"explain", "-", "--mcpu", "gfx1100"}, loop);
  EXPECT_EQ(result.code, 0) << result.errors;
  EXPECT_THAT(result.output,
              ContainsRegex("refused: +flat vaddr, offset 48: .*flat-same-aperture"));
  EXPECT_THAT(result.output,
              ContainsRegex("reference: ds, offset 128\n +llc: +ds_store_b32 [^\n]*offset:128"));
  EXPECT_THAT(result.output,
              ContainsRegex(
                  "reference: global saddr, offset 64\n +llc: +global_store_b32 [^\n]*offset:64"));
  EXPECT_THAT(result.output, Not(HasSubstr("missed fold")));
}

constexpr std::string_view store = R"(
define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %to = getelementptr i8, ptr addrspace(1) %own, i64 400
  store i32 %id, ptr addrspace(1) %to
  ret void
})";

TEST(ExplainCommand, NotesAMissedFoldInJson) {
  // Under HSA, llc reaches global memory on gfx7 by flat instructions, which have no offset.
  const ProcessResult result = runAddrfuzz({"explain", "-", "--mcpu", "gfx700", "--json"}, store);
  EXPECT_EQ(result.code, 0);
  const llvm::json::Value parsed = llvm::cantFail(llvm::json::parse(result.output));
  const llvm::json::Object &access = *parsed.getAsObject()
                                          ->getArray("results")
                                          ->front()
                                          .getAsObject()
                                          ->getArray("accesses")
                                          ->front()
                                          .getAsObject();
  EXPECT_EQ(access.getObject("reference")->getString("mode"), "global addr64");
  EXPECT_EQ(access.getObject("reference")->getInteger("offset"), 400);
  EXPECT_THAT(access.getString("instruction").value_or("").str(), HasSubstr("flat_store_dword"));
  EXPECT_THAT(access.getString("missed_fold").value_or("").str(), HasSubstr("0x190"));
}

TEST(ExplainCommand, NotesAFoldThatTheReferenceRefused) {
  constexpr std::string_view mayWrap = R"(
define amdgpu_kernel void @k(ptr addrspace(1) %out, <4 x i32> %rsrc, i32 %n) {
  %offset = add i32 %n, 16
  %value = call i32 @llvm.amdgcn.raw.buffer.load.i32(<4 x i32> %rsrc, i32 %offset, i32 0, i32 0)
  store i32 %value, ptr addrspace(1) %out
  ret void
})";
  EXPECT_THAT(runAddrfuzz({"explain", "-"}, mayWrap).output,
              HasSubstr("llc made a fold that the reference refused"));
}

TEST(ExplainCommand, OneCrashingKernelDoesNotHideTheOthers) {
  const TemporaryFolder folder;
  const std::string llc = writeScriptedLlc(folder.path() / "llc", R"(ir=$(cat)
case "$ir" in *@scale*) kill -SEGV $$;; esac; printf %s "$ir" | $LLC "$@")");
  const std::string output =
      runAddrfuzz({"explain", "-", "--llc", llc}, std::string(loop).append(store)).output;
  EXPECT_THAT(output, ContainsRegex("@scale\n +no instructions of llc: [^\n]*SIGSEGV"));
  EXPECT_THAT(output, ContainsRegex("llc: +global_store_b32 [^\n]*offset:400"));
}

TEST(ExplainCommand, RefusesBadInputInOneLine) {
  for (const std::vector<std::string> &words :
       {std::vector<std::string>{"explain", "no-such-file.ll"},
        {"explain", "-", "--kernel", "other"},
        {"explain", "-", "--mcpu", "gfx9000"}}) {
    const ProcessResult result = runAddrfuzz(words, store);
    EXPECT_EQ(result.code, 2) << words.back();
    EXPECT_EQ(std::ranges::count(result.errors, '\n'), 1) << result.errors;
  }
}

} // namespace
} // namespace addrfuzz
