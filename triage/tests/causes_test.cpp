// The de-duplicator: signatures, causes and baselines.
#include "support/files.h"
#include "support/input_error.h"
#include "triage/baseline.h"
#include "triage/finding.h"

#include <gtest/gtest.h>

#include <set>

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

// Each folder holds the reduced findings of one bug, so they need no more reducing here.
TEST(Cause, IsOneForEachFolderOfCampaignFindings) {
  const Llc llc("llc-22");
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
