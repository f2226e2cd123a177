// `addrfuzz check`, end to end.
#include "cli/tests/program.h"
#include "compiler/tests/scripted_llc.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <regex>

namespace addrfuzz {
namespace {

using Words = std::vector<std::string>;

std::string copyKernel(const std::string &name) {
  return "define amdgpu_kernel void @" + name +
         R"((ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %i) {
  %p = getelementptr inbounds i32, ptr addrspace(1) %in, i32 %i
  %q = getelementptr inbounds i8, ptr addrspace(1) %p, i64 40
  %v = load volatile i32, ptr addrspace(1) %q
  store i32 %v, ptr addrspace(1) %out
  ret void
}
)";
}

class CheckCommand : public testing::Test {
protected:
  std::string write(const std::string &name, const std::string &contents) const {
    writeFileAtomically(folder.path() / name, contents);
    return folder.path() / name;
  }

  /// On one GPU and selector, without the solver.
  static ProcessResult check(Words words, const std::string &input = "") {
    words.insert(words.begin(),
                 {"check", "--mcpu", "GFX900", "--isel", "sdag", "--solver-steps=0"});
    return runAddrfuzz(words, input);
  }

  std::string wrongLlc() const {
    return writeScriptedLlc(folder.path() / "wrong llc", R"(sed 's/i64 40/i64 44/' | $LLC "$@")");
  }

  TemporaryFolder folder;
  std::string file = write("my kernel ü.ll", copyKernel("k"));
};

#define EXPECT_HAS(text, part) EXPECT_TRUE((text).contains(part)) << (text)

TEST_F(CheckCommand, RightCodeAgreesOnTheDefaultTargets) {
  const ProcessResult result = runAddrfuzz({"check", "--json", "--solver-steps=0", file});
  EXPECT_EQ(result.code, 0) << result.errors;
  for (const char *part : {R"("verdict": "agree")", R"("kernel": "k")", R"("mcpu": "gfx1200")",
                           R"("isel": "gisel")", R"("proved": false)", R"("llc": ")"})
    EXPECT_HAS(result.output, part);
}

TEST_F(CheckCommand, ReadsStandardInputAndBitcode) {
  EXPECT_EQ(check({"-"}, copyKernel("k")).code, 0);
  const ProcessResult bitcode = runProcess({"/usr/bin/env", "llvm-as-22"}, copyKernel("k"));
  EXPECT_EQ(check({write("k.bc", bitcode.output)}).code, 0);
}

TEST_F(CheckCommand, AFindingShowsItsWitnessAndCanBeSaved) {
  const std::string saved = folder.path() / "saved.ll";
  const ProcessResult result = check({"--llc", wrongLlc(), file, "--save", saved});
  EXPECT_EQ(result.code, 1);
  for (const char *part : {"miscompile: @k on gfx900", "in lane", "load volatile i32", "offset:44",
                           "expected", "actual", "%i = i32"})
    EXPECT_HAS(result.output, part);
  const std::string crlf =
      write("crlf.ll", std::regex_replace(readFile(saved), std::regex("\n"), "\r\n\r\n"));
  EXPECT_EQ(check({"--llc", wrongLlc(), crlf}).output, result.output);
  EXPECT_EQ(check({crlf}).code, 0);
}

TEST_F(CheckCommand, JudgesSuppliedCode) {
  const std::string assembly =
      Llc(defaultLlc())
          .compile(copyKernel("k"), {Target::parse("gfx1100")}, Code::Form::Assembly)
          .value()
          .bytes;
  const std::string right = write("right.s", assembly);
  const std::string wrong =
      write("wrong.s", std::regex_replace(assembly, std::regex("offset:40"), "offset:36"));
  EXPECT_EQ(runAddrfuzz({"check", file, "--code", right, "--solver-steps=0"}).code, 0);
  EXPECT_EQ(runAddrfuzz({"check", file, "--code", wrong}).code, 1);
  EXPECT_HAS(check({file, "--code", right}).errors, "the code is for gfx1100");
}

TEST_F(CheckCommand, OneCrashingKernelDoesNotHideTheOthers) {
  const std::string llc = writeScriptedLlc(folder.path() / "llc", R"(ir=$(cat)
case "$ir" in *@bad*) kill -SEGV $$;; esac; printf %s "$ir" | $LLC "$@")");
  const std::string three =
      write("three.ll", copyKernel("a") + copyKernel("bad") + copyKernel("c"));
  const ProcessResult all = check({"--llc", llc, three});
  EXPECT_EQ(all.code, 1);
  for (const char *part : {"agree: @a", "crash: @bad", "SIGSEGV", "agree: @c"})
    EXPECT_HAS(all.output, part);
  EXPECT_EQ(check({"--llc", llc, "--kernel", "c", three}).code, 0);
}

TEST_F(CheckCommand, AnUndefinedPinnedLaunchIsTheFaultOfTheIr) {
  EXPECT_EQ(check({file, "--arg", "i=5", "--size", "in=64"}).code, 0);
  const ProcessResult result = check({file, "--arg", "%i=6", "--size", "in=64"});
  EXPECT_EQ(result.code, 125);
  EXPECT_HAS(result.output, "the IR is at fault");
}

TEST_F(CheckCommand, WithABaseOnlyARegressionFails) {
  const std::string good = defaultLlc(), bad = wrongLlc();
  for (const auto &[now, base, status, change] : {std::tuple{bad, good, 1, "[regressed]"},
                                                  {good, bad, 0, "[fixed]"},
                                                  {bad, bad, 0, "[already there]"},
                                                  {good, good, 0, "changed in 0 of 1"}}) {
    const ProcessResult result = check({file, "--llc", now, "--base", base});
    EXPECT_EQ(result.code, status);
    EXPECT_HAS(result.output, change);
  }
}

TEST_F(CheckCommand, BadInputGetsOneLineAndStatusTwo) {
  const std::pair<Words, std::string> table[] = {
      {{}, "FILE is required"},
      {{"missing.ll"}, "cannot read missing.ll"},
      {{folder.path()}, "directory"},
      {{write("empty.ll", "")}, "defines no kernel"},
      {{write("broken.ll", "define void @f( {")}, "broken.ll:1"},
      {{write("x86.ll", "target triple = \"x86_64-linux\"")}, "not an AMD GPU"},
      {{write("942.ll", R"(define void @f() "target-cpu"="gfx942" { ret void })")}, "conflicts"},
      {{file, "--mcpu", "gfx1"}, "unknown GPU"},
      {{file, "--isel", "fast"}, "unknown selector"},
      {{file, "--llc", "/no/llc"}, "/no/llc"},
      {{file, "--llc", "/bin/true"}, "not an llc"},
      {{file, "--llc",
        writeScriptedLlc(folder.path() / "changing", R"(echo >>"$0"; exec $LLC "$@")")},
       "was rebuilt"},
      {{file, "--llc-flag=-mcpu=gfx942"}, "use --mcpu"},
      {{file, "--kernel", "other"}, "no function"},
      {{file, "--arg", "nobody=1"}, "nobody"},
      {{file, "--arg", "i"}, "NAME=VALUE"},
      {{file, "--group-size", "0"}, "--group-size"},
      {{file, "--jobs", "-1"}, "negative"},
      {{file, "--code", write("junk.s", "junk")}, "junk.s"},
      {{file, "--save", file}, "overwrite"},
      {{file, "--novelty"}, "--novelty"}};
  for (const auto &[words, expected] : table) {
    const ProcessResult result = check(words);
    EXPECT_EQ(result.code, 2) << expected;
    EXPECT_EQ(std::ranges::count(result.errors, '\n'), 1) << result.errors;
    EXPECT_HAS(result.errors, expected);
  }
}

} // namespace
} // namespace addrfuzz
