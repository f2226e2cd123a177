// The de-duplicator: signatures, causes and baselines.
#include "support/files.h"
#include "support/input_error.h"
#include "triage/baseline.h"
#include "triage/code_flaws.h"
#include "triage/finding.h"

#include <gtest/gtest.h>

#include <regex>
#include <set>
#include <sstream>

namespace addrfuzz {
namespace {

namespace fs = std::filesystem;

std::string crashSignature(std::string message, std::string log = "") {
  return signatureOf(CompileFailure{.message = std::move(message), .log = std::move(log)});
}

TEST(Signature, OfACrashHasNoAddressesOrValueNumbers) {
  const std::pair<std::string, std::string> table[] = {
      {"Cannot select: 0x560f31646b00: v5i32,ch = BUFFER_LOAD<(load (s160) from %ir.p)> 0x560f",
       "cannot select BUFFER_LOAD"},
      {"Cannot select: t7: i64 = add nuw t1, t2", "cannot select add"},
      {"cannot select: %41:vreg_128(p8) = G_SELECT %40:sreg_64(s1) (in function: k10)",
       "cannot select G_SELECT"},
      {"unable to map instruction: DBG_VALUE %19:sgpr(p5), $noreg (in function: k)",
       "unable to map instruction DBG_VALUE"},
      {"unable to legalize instruction: %40:_(s64) = G_LOAD %39:_(p1) :: (load (s24) from %ir.2)",
       "unable to legalize instruction on an integer of odd size"},
      {"unable to legalize instruction: %133:_(s32) = G_EXTRACT_VECTOR_ELT %37:_(<2 x s48>)",
       "unable to legalize instruction on an integer of odd size"},
      {"cannot select: G_STORE %17:vgpr(s64), %18:vgpr(p3) :: (store (s64) into %ir.p, addrspace "
       "3)",
       "cannot select a load or store of LDS"},
      {"cannot select: G_INTRINSIC_W_SIDE_EFFECTS intrinsic(@llvm.amdgcn.load.b32), %9:vgpr(p1)",
       "cannot select llvm.amdgcn.load"},
      {"Cannot select: intrinsic %llvm.amdgcn.ds.append", "cannot select llvm.amdgcn.ds.append"},
      {"bad register %12 at 0x7f3 in @k4", "bad register _ at _ in _"}};
  for (const auto &[message, expected] : table)
    EXPECT_EQ(crashSignature(message), "crash: " + expected);
}

TEST(Signature, OfASignalIsItsPassAndFrame) {
  EXPECT_EQ(crashSignature("killed by SIGSEGV",
                           "2.\tRunning pass 'Sink' on function '@k3'\n4  "
                           "libLLVM.so 0x7f01 llvm::Use::set(llvm::Value*) + 6\n"),
            "crash: killed by SIGSEGV, in Sink, at llvm::Use::set");
}

TEST(Verdict, OnANegativeRegisterIndexIsDisputed) {
  const Case testCase = readCase("corpus/causes/gisel-negative-register-index/1.ll");
  const KernelResult result =
      check(testCase, {.compilers = {std::make_shared<Llc>("llc-22")}, .solverSteps = 0}).at(0);
  EXPECT_EQ(result.verdict(), Verdict::Disputed);
  EXPECT_EQ(result.judgement.discrepancies.at(0).rule->name, "register-index");
}

TEST(CodeFlaw, IsFoundOnlyWhereTheCodeHasOne) {
  const std::string loop = "s_xor_b64 exec, exec, s[4:5];s_cbranch_execnz 65500;",
                    reload = "buffer_load_dword v0, off, s[0:3], 0;",
                    select = "s_cselect_b32 s2, s3, s4";
  const std::pair<std::string, std::string> table[] = {
      {"s_cmp_eq_u32 s6, 1;s_add_i32 s4, s33, 16;s_mov_b32 s3, 0;" + select, "SCC"},
      {"s_add_i32 s4, s33, 16;s_cmp_eq_u32 s6, 1;" + select, ""},
      {"s_addc_u32 s4, s33, 16;s_bitcmp1_b32 s4, 0;s_bitset0_b32 s4, 0;" + select, ""},
      {"v_readfirstlane_b32 s2, v1;s_load_dword s0, s[2:3], 0x0", "first lane"},
      {"v_readfirstlane_b32 s2, v1;s_mov_b64 s[2:3], 0;s_load_dword s0, s[2:3], 0x0", ""},
      {loop + reload, "EXEC"},
      {loop + "s_or_saveexec_b64 s[6:7], -1;s_mov_b64 exec, s[6:7];" + reload, "EXEC"},
      {loop + "s_or_saveexec_b64 s[6:7], -1;" + reload, ""},
      {loop + "s_mov_b64 exec, s[8:9];" + reload, ""},
      {"s_cbranch_execnz 2;" + reload + "s_setpc_b64 s[30:31];s_endpgm", "traps"}};
  for (const auto &[code, word] : table) {
    std::vector<ListingLine> listing;
    std::istringstream lines(code);
    for (std::string line; std::getline(lines, line, ';');)
      listing.push_back({listing.size(), line});
    const std::string_view flaw = flawIn(listing, 1);
    EXPECT_TRUE(word.empty() ? flaw.empty() : flaw.contains(word)) << code << ": " << flaw;
  }
}

TEST(Cause, OfAMisplacedLdsStoreIsShownAtThatStore) {
  const Llc llc("llc-22");
  for (const auto &[file, access] : {std::pair("lds-load-rebased/2.ll", "global.load.lds"),
                                     std::pair("ds-append-pointer-in-m0/1.ll", "ds.consume")}) {
    const Finding finding =
        diagnose(readCase(fs::path("corpus/causes") / file), llc, {.maxCompiles = 0}).value();
    EXPECT_TRUE(finding.result.judgement.discrepancies.at(0).accessText.contains(access))
        << describe(finding.result);
  }
}

TEST(Reduction, JoinsAChainOfOffsetsIntoLds) {
  const Finding finding =
      diagnose(readCase("corpus/causes/async-copy-rebased/1.ll"), Llc("llc-22")).value();
  EXPECT_FALSE(std::regex_search(finding.reduced.ir, std::regex(R"(getelementptr .*\(3\) %)")))
      << finding.reduced.ir;
}

TEST(Reduction, MakesAnAtomicPlainIfTheBugIsInItsAddress) {
  const Case failing = makeCase(R"(
define amdgpu_kernel void @k(ptr addrspace(1) %base, i32 %i) {
  %sum = add i32 %i, 2050
  %index = sext i32 %sum to i64
  %p = getelementptr inbounds i8, ptr addrspace(1) %base, i64 %index
  %old = cmpxchg ptr addrspace(1) %p, i32 1, i32 2 monotonic monotonic, align 4
  ret void
})",
                                {Target::parse("gfx1200"), Isel::SelectionDag}, {});
  EXPECT_EQ(diagnose(failing, Llc("llc-22")).value().cause,
            "separate-const-offset-from-gep, with a sign extension");
}

TEST(FalseAlarm, DynamicLdsOnGfx6LiesBehindTheStaticVariables) {
  const Case sharing = parseCase(R"(;> addrfuzz case 1
;> mtriple amdgcn-mesa-mesa3d
;> mcpu gfx600
;> isel sdag
;> launch @k
;>   group-size 1 1 1
;>   dynamic-lds 64
;>   object out at 0x10000000000 size 64 fill random
;>   argument 0 = i64 &out
@dynamic = external addrspace(3) global [0 x i8], align 16
@static = internal addrspace(3) global [64 x i32] undef, align 16
define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  store volatile i32 1, ptr addrspace(3) @dynamic
  store volatile i32 2, ptr addrspace(3) @static
  %v = load volatile i32, ptr addrspace(3) @dynamic
  store i32 %v, ptr addrspace(1) %out
  ret void
})");
  const KernelResult result =
      check(sharing, {.compilers = {std::make_shared<Llc>("llc-22")}, .solverSteps = 0}).at(0);
  EXPECT_EQ(result.verdict(), Verdict::Agree) << describe(result);
}

TEST(Cause, FoldersAreAllOnThePageOfFindings) {
  const std::string page = readFile("docs/findings.md");
  size_t count = 0;
  for (const fs::path &folder : fs::directory_iterator("corpus/causes")) {
    count += fs::is_directory(folder) ? 1 : 0;
    EXPECT_TRUE(!fs::is_directory(folder) || page.contains("(../" + folder.string() + ")"))
        << folder;
  }
  EXPECT_TRUE(page.contains(std::to_string(count) + " causes")) << count;
}

// Each folder holds the reduced findings of one bug, so they need no more reducing here.
TEST(Cause, IsOneForEachFolderOfCampaignFindings) {
  const Llc llc("llc-22", {.cpuSeconds = 2}); // One of them hangs.
  std::map<std::string, fs::path> folders;
  for (const fs::path &folder : fs::directory_iterator("corpus/causes")) {
    if (!fs::is_directory(folder))
      continue;
    std::set<std::string> causes;
    for (const fs::path &file : fs::directory_iterator(folder)) {
      const auto finding = diagnose(readCase(file), llc, {.maxCompiles = 0});
      ASSERT_TRUE(finding) << file << " no longer fails: " << finding.error();
      causes.insert(finding->cause);
      EXPECT_EQ(folders.try_emplace(finding->cause, folder).first->second, folder)
          << finding->cause;
    }
    EXPECT_EQ(causes.size(), 1U) << folder << testing::PrintToString(causes);
  }
}

TEST(Baseline, SurvivesTheRoundTripAndKnowsWhatIsGone) {
  const TemporaryFolder folder;
  const Baseline written{{{"a", "Old", "https://example.org/1", 15, 18}, {"b", "\"New\""}}};
  writeFileAtomically(folder.path() / "b.json", printBaseline(written));
  const Baseline read = readBaseline(folder.path() / "b.json");
  EXPECT_TRUE(read.bugs == written.bugs);
  EXPECT_TRUE(read.find("a", "18.1.8"));
  EXPECT_FALSE(read.find("a", "19.0.0git"));
  EXPECT_TRUE(read.missingFrom(std::vector<std::string>{"a"}) == std::vector{written.bugs[1]});
}

TEST(Baseline, RefusesOtherFilesAndNewerFormats) {
  const TemporaryFolder folder;
  for (const char *text : {"", "[]", R"({"bugs": []})", R"({"format": 2, "bugs": []})",
                           R"({"format": 1, "bugs": [{}]})"}) {
    writeFileAtomically(folder.path() / "b.json", text);
    EXPECT_THROW(readBaseline(folder.path() / "b.json"), InputError) << text;
  }
}

} // namespace
} // namespace addrfuzz
