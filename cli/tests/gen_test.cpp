#include "cli/tests/program.h"
#include "oracle/case.h"

#include <gtest/gtest.h>

#include <algorithm>

namespace addrfuzz {
namespace {

TEST(Gen, PrintsACaseThatCheckJudges) {
  const std::vector<std::string> command = {"gen",      "--seed", "3",      "--count", "3",
                                            "--family", "ds",     "--mcpu", "gfx942"};
  const ProcessResult generated = runAddrfuzz(command);
  ASSERT_TRUE(generated.succeeded()) << generated.errors;
  EXPECT_EQ(runAddrfuzz(command).output, generated.output);
  const Case printed = parseCase(generated.output);
  EXPECT_EQ(printed.target, Target::parse("gfx942"));
  EXPECT_EQ(printed.launchesOf("k2").size(), 8U);
  const ProcessResult checked =
      runAddrfuzz({"check", "-", "--json", "--isel", "sdag"}, generated.output);
  EXPECT_TRUE(checked.output.contains("\"k2\"")) << checked.errors;
  EXPECT_FALSE(checked.output.contains("inconclusive"));
}

TEST(Gen, RefusesBadFlagsInOneLine) {
  const std::vector<std::string> commands[] = {{"gen", "--count", "0"},
                                               {"gen", "--count", "99999999999"},
                                               {"gen", "--mcpu", "gfx900,gfx942"},
                                               {"gen", "--mcpu", "gfx600", "--family", "flat"},
                                               {"gen", "--llc", "llc-16", "--family", "fatptr"}};
  for (const std::vector<std::string> &command : commands) {
    const ProcessResult result = runAddrfuzz(command);
    EXPECT_EQ(result.code, 2) << command[1];
    EXPECT_EQ(std::ranges::count(result.errors, '\n'), 1) << result.errors;
    EXPECT_EQ(result.output, "");
  }
}

} // namespace
} // namespace addrfuzz
