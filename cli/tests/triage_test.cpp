// `addrfuzz triage`, end to end.
#include "cli/tests/program.h"
#include "compiler/tests/scripted_llc.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <regex>

namespace addrfuzz {
namespace {

namespace fs = std::filesystem;

/// A fault of release 15 to 22 in an IR pass, among 30 accesses that are compiled rightly.
std::string buriedBug() {
  std::array<std::string, 2> noise;
  for (unsigned pair = 0; pair < 15; ++pair)
    noise[pair % 2] += fmt::format(
        "  %i{0} = add nuw i32 %t, {1}\n"
        "  %p{0} = getelementptr inbounds i64, ptr addrspace(1) %from, i32 %i{0}\n"
        "  %v{0} = load i64, ptr addrspace(1) %p{0}\n"
        "  %q{0} = getelementptr inbounds nuw [16 x i64], ptr addrspace(1) %to, i32 %t, i32 {0}\n"
        "  store i64 %v{0}, ptr addrspace(1) %q{0}\n",
        pair, pair * 37);
  const std::string bug = readFile("corpus/known-bugs/sepgep-trunc-zext.ll");
  std::string ir = std::regex_replace(bug, std::regex(R"(%in\))"),
                                      "%in, ptr addrspace(1) %from, ptr addrspace(1) %to)");
  ir.insert(ir.find("  %s = "), noise[0]);
  return ir.insert(ir.find("  ret void"), noise[1]);
}

class TriageCommand : public testing::Test {
protected:
  ProcessResult triage(std::vector<std::string> words, const std::string &ir) const {
    words.insert(words.begin(), {"triage", "-", "--out", out, "--isel", "sdag"});
    return runAddrfuzz(words, ir);
  }

  /// Runs the drafted test under lit, with this program as `llc`.
  bool litPasses(const std::string &llc) const {
    writeFileAtomically(
        out / "lit.cfg.py",
        fmt::format(
            "import lit.formats\nconfig.name = 'draft'\n"
            "config.test_format = lit.formats.ShTest()\nconfig.suffixes = ['.ll']\n"
            "config.substitutions += [(r'\\bllc\\b', '{}'), ('FileCheck', 'FileCheck-22')]\n",
            llc));
    const ProcessResult result = runProcess({"/usr/bin/env", "lit-22", "-v", out / "test.ll"});
    EXPECT_TRUE(result.succeeded() || result.output.contains("excluded string") ||
                result.output.contains("error: "))
        << result.output << result.errors;
    return result.succeeded();
  }

  TemporaryFolder folder;
  fs::path out = folder.path() / "out";
};

TEST_F(TriageCommand, ReducesBlamesAndFindsTheFirstBadAndFixedRelease) {
  const std::string fixed = writeScriptedLlc(
      folder.path() / "fixed", R"($LLC "$@" -opt-disable=separate-const-offset-from-gep)");
  const ProcessResult result =
      triage({"--mcpu", "gfx900", "--json", "--llc", "llc-22", "--llc", "llc-15", "--llc", fixed},
             buriedBug());
  ASSERT_EQ(result.code, 1) << result.errors;
  for (const std::string &part : std::vector<std::string>{
           R"("verdict": "miscompile")", R"("pass": "separate-const-offset-from-gep")",
           R"("first_bad": "llc-15")", R"("first_fixed": ")" + fixed, "pull/221381"})
    EXPECT_TRUE(result.output.contains(part)) << part << result.output;

  const std::string reduced = readFile(out / "case.ll");
  const std::regex instruction("\n  ");
  EXPECT_LE(std::distance(std::sregex_iterator(reduced.begin(), reduced.end(), instruction), {}),
            13)
      << reduced;
  EXPECT_EQ(runAddrfuzz({"check", out / "case.ll"}).code, 1);
  const std::string report = readFile(out / "report.md");
  for (const char *part :
       {"trunc i32", "-mcpu=gfx900", "; 256 (0x100)", "; <-- wrong", "right: -O0", "LLVM main"})
    EXPECT_TRUE(report.contains(part)) << part << report;
  EXPECT_FALSE(litPasses("llc-22"));
  EXPECT_TRUE(litPasses(fixed));
}

TEST_F(TriageCommand, AReleaseThatCannotCompileTheCaseIsNeverGood) {
  const ProcessResult result =
      triage({"--mcpu", "gfx900", "--llc", "llc-16", "--llc", "llc-19", "--llc", "llc-22"},
             readFile("corpus/known-bugs/crash-fatptr-v5i32.ll"));
  EXPECT_TRUE(std::regex_search(
      result.output,
      std::regex(
          "16.* cannot tell.*\n.*19.* fails \\(first bad\\)\n.*22.* right \\(first fixed\\)")))
      << result.output;
  EXPECT_FALSE(litPasses("llc-19"));
  EXPECT_TRUE(litPasses("llc-22"));
}

TEST_F(TriageCommand, WritesNothingWithoutAFinding) {
  const std::string right = "define amdgpu_kernel void @k() { ret void }";
  EXPECT_EQ(triage({"--mcpu", "gfx900", "--llc", "llc-22"}, right).code, 0);
  EXPECT_EQ(triage({"--mcpu", "gfx942", "--llc", "llc-16"}, right).code, 125);
  EXPECT_EQ(triage({"--baseline", "CMakeLists.txt"}, right).code, 2);
  EXPECT_FALSE(fs::exists(out));
}

TEST_F(TriageCommand, DoesNotOverwriteItsInput) {
  fs::create_directories(out);
  writeFileAtomically(out / "case.ll", buriedBug());
  EXPECT_EQ(runAddrfuzz({"triage", out / "case.ll", "--out", out}).code, 2);
  EXPECT_EQ(readFile(out / "case.ll"), buriedBug());
}

} // namespace
} // namespace addrfuzz
