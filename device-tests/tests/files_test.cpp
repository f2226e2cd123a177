// The runner's files and the baseline.
#include "device-tests/conform/results.h"
#include "device-tests/conform/suite.h"
#include "support/input_error.h"

#include <gtest/gtest.h>

#include <random>

namespace addrfuzz::device {
namespace {

const Job job{.cpu = "gfx1100",
              .kernel = "a \"quoted\"\nname",
              .code = std::string("\x7f"
                                  "ELF\0\xff",
                                  6),
              .groupSize = {64, 2, 1},
              .dynamicStackBytes = 256,
              .mayFault = true,
              .arguments = std::string(8, '\x80'),
              .argumentPointers = {{0, 0, 8, 0}},
              .objects = {{0x1'ffff'fff0, 32}},
              .spans = {{0, -16, 64}},
              .contents = {{0, 0, "contents"}},
              .pointers = {{0, 8, 8, 0}}};

const JobResult result{.jobDigest = "1",
                       .device = {"host", "0", "A GPU", "gfx90a:xnack-", "driver", "runtime", ""},
                       .addresses = {0x7f00'0000'0000},
                       .launched = true,
                       .launches = {{}, {{0, -4, "\xff"}}},
                       .ending = Ending::TimedOut,
                       .reason = "no answer"};

TEST(RunnerFiles, ReadWhatTheyWrite) {
  const Job readJob = parseJob(printJob(job));
  EXPECT_EQ(printJob(readJob), printJob(job));
  EXPECT_EQ(readJob.kernel, job.kernel);
  EXPECT_EQ(readJob.code, job.code);
  const JobResult readResult = parseResult(printResult(result));
  EXPECT_EQ(readResult.launches, result.launches);
  EXPECT_EQ(readResult.ending, Ending::TimedOut);
  EXPECT_EQ(readResult.device.cpu(), "gfx90a");
}

TEST(RunnerFiles, RefuseANewerFormatAndAFileCutShort) {
  std::string text = printJob(job);
  for (size_t size = 0; size + 1 < text.size(); ++size)
    EXPECT_THROW(parseJob(text.substr(0, size)), std::runtime_error) << size;
  text[text.find('1')] = '2';
  EXPECT_THROW(parseJob(text), std::runtime_error);
}

TEST(RunnerFiles, DamagedJobsAreRefusedOrStayWithinTheirMemory) {
  std::mt19937 random(1);
  unsigned accepted = 0;
  for (int round = 0; round < 3000; ++round) {
    std::string text = printJob(job);
    text.insert(random() % text.size(), 1 + random() % 3, "-0179f x\"\n"[random() % 10]);
    Job read;
    try {
      read = parseJob(text);
    } catch (const std::runtime_error &) {
      continue;
    }
    ++accepted;
    for (const Bytes &bytes : read.contents)
      EXPECT_TRUE(read.spans.at(0).holds(bytes.object, bytes.offset, bytes.data.size())) << text;
    for (const Pointer &pointer : read.argumentPointers)
      EXPECT_LE(pointer.offset + pointer.bytes, std::ssize(read.arguments)) << text;
  }
  EXPECT_GT(accepted, 100U);
}

TEST(Baseline, ExpectsOnlyTheListedEnding) {
  using enum Status;
  std::vector<TestResult> tests = {
      {"a", Fail}, {"b", Crash}, {"c", Pass}, {"d", Skip}, {"e", Fail}};
  applyBaseline(tests, "# comment\r\na,fail\r\n\r\nb, Fail\r\nc,Timeout\r\nd,Fail\r\n", "baseline");
  std::vector<Status> statuses;
  statuses.reserve(tests.size());
  for (const TestResult &test : tests)
    statuses.push_back(test.status);
  EXPECT_EQ(statuses, (std::vector{ExpectedFail, Crash, UnexpectedPass, Skip, Fail}));
  EXPECT_THROW(applyBaseline(tests, "a\n", "baseline"), InputError);
}

TEST(Shard, IsAPartOfAWhole) {
  EXPECT_EQ(Shard::parse("2/4").number, 2U);
  for (const char *bad : {"0/4", "5/4", "2", "a/b", "1/0"})
    EXPECT_THROW(Shard::parse(bad), InputError) << bad;
}

} // namespace
} // namespace addrfuzz::device
