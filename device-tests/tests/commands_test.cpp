// replay, conform and bundle as a user runs them, with the stand-in in place of HIP.
#include "cli/tests/program.h"
#include "device-tests/bundle.h"
#include "fuzz/campaign/store.h"
#include "oracle/profile.h"
#include "support/files.h"

#include <gmock/gmock.h>

namespace addrfuzz::device {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;

constexpr uint64_t usualAddress = 0x10'0000;

/// A kernel that stores %v, which `body` computes from %in and %x, in one launch.
Case caseOf(std::string_view cpu, const std::string &body, uint64_t inOffset, uint32_t x,
            uint64_t inAddress = usualAddress, uint64_t inSize = 4096) {
  return makeCase(
      "define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(4) %in, i32 %x) {\n" +
          body + "\n  store i32 %v, ptr addrspace(1) %out\n  ret void\n}\n",
      {Target::parse(cpu)},
      {{.kernel = "k",
        .arguments = {{{.bytes = 8, .object = 0}},
                      {{.bytes = 8, .bits = inOffset, .object = 1}},
                      {{.bits = x}}},
        .objects = {{"out", 0x2'0000, 4}, {"in", inAddress, inSize}}}});
}

std::string loadAt(const std::string &index) {
  return "%p = getelementptr inbounds i8, ptr addrspace(4) %in, " + index +
         "\n%v = load i32, ptr addrspace(4) %p, align 4";
}

/// llc 22 leaves 2 in the base and 6 in the immediate. That is wrong if each is rounded down.
Case unalignedParts(std::string_view cpu) { return caseOf(cpu, loadAt("i64 6"), 2, 0); }

/// llc 16 folds a negative immediate, which the manuals forbid.
Case negativeImmediate() { return caseOf("gfx1030", loadAt("i64 -48"), 64, 0); }

class Commands : public testing::Test {
protected:
  void SetUp() override {
    if (!fs::exists(standIn))
      GTEST_SKIP() << "HIP's headers were not found";
  }
  void TearDown() override { unsetenv("ADDRFUZZ_STAND_IN"); }

  std::string at(const std::string &name) const { return folder.path() / name; }

  std::string save(const Case &testCase, const std::string &name = "a case.ll") const {
    fs::create_directories(fs::path(at(name)).parent_path());
    writeFileAtomically(at(name), printCase(testCase));
    return at(name);
  }

  ProcessResult on(const std::string &gpu, std::vector<std::string> arguments) const {
    setenv("ADDRFUZZ_STAND_IN", gpu.c_str(), 1);
    arguments.insert(arguments.end(), {"--runner", standIn});
    return runAddrfuzz(arguments);
  }

  std::string replay(const std::string &gpu, const Case &testCase,
                     std::vector<std::string> flags = {}) const {
    flags.insert(flags.begin(), {"replay", save(testCase)});
    const ProcessResult run = on(gpu, flags);
    EXPECT_EQ(run.code, 125) << "a simulation must never count\n" << run.errors;
    return run.output;
  }

  /// Runs the suite's second shard, which is the second of these cases and no probe.
  ProcessResult conformOn(const std::string &gpu, const Case &testCase,
                          std::vector<std::string> flags = {}) const {
    save(testCase, "corpus/a.ll");
    save(testCase, "corpus/b.ll");
    flags.insert(flags.begin(),
                 {"conform", "--out", at("out"), "--corpus", at("corpus"), "--shard=2/2"});
    return on(gpu, flags);
  }

  ProcessResult runBundle(const std::string &gpu, const std::string &flag = "--repeat=1") const {
    setenv("ADDRFUZZ_STAND_IN", gpu.c_str(), 1);
    return runProcess({standIn, flag, at("bundle")}, {}, {.memoryBytes = UINT64_MAX});
  }

  std::string report(const std::string &name) const {
    for (const fs::path &file : fs::recursive_directory_iterator(at("out")))
      if (file.filename() == name)
        return readFile(file);
    return "no " + name;
  }

  CampaignStore campaignOf(const std::vector<Case> &cases) const {
    const CampaignStore store = CampaignStore::openOrCreate(at("campaign"));
    char digit = '0';
    for (const Case &testCase : cases)
      store.addFinding(
          {.id = std::string(12, ++digit), .llc = "llc-22", .mcpu = testCase.target->cpu},
          {{"case.ll", printCase(testCase)}});
    return store;
  }

  /// Makes the bundle's results look as if hardware had given them.
  void dropSimulationMark() const {
    for (const fs::path &file : fs::recursive_directory_iterator(at("bundle/results"))) {
      if (file.extension() != resultSuffix)
        continue;
      JobResult result = parseResult(readFile(file));
      result.device.name = "made up by a test";
      writeFileAtomically(file, printResult(result));
    }
  }

  TemporaryFolder folder;
  std::string standIn = programFolder() / "simulated-runner";
};

TEST_F(Commands, TheRealRunnerListsDevicesOrSaysThatThereAreNone) {
  const ProcessResult run =
      runProcess({programFolder() / "addrfuzz-runner", "--list"}, {}, {.memoryBytes = UINT64_MAX});
  if (fs::exists("/dev/kfd") && run.succeeded()) {
    EXPECT_FALSE(parseDevices(run.output).empty());
  } else {
    EXPECT_EQ(run.code, 125);
    EXPECT_THAT(run.errors, HasSubstr("no device"));
  }
}

TEST_F(Commands, WithNoGpuTheySaySoInOneLine) {
  for (const ProcessResult &run : {on("devices=0", {"replay", save(unalignedParts("gfx1100"))}),
                                   on("devices=0", {"conform", "--out", at("out")})}) {
    EXPECT_EQ(run.code, 125);
    EXPECT_EQ(run.output + run.errors, "addrfuzz: no device: HIP finds no AMD GPU\n");
  }
  EXPECT_FALSE(fs::exists(at("out")));
}

TEST_F(Commands, ReplayConfirmsOrRefutesAsTheHardwareReadsTheRule) {
  const Case finding = unalignedParts("gfx1100");
  EXPECT_THAT(
      replay("", finding),
      testing::ContainsRegex("simulated.*confirmed: out.0x0 holds.*reference's code was right"));
  EXPECT_THAT(replay("smem-low-bits=after-sum", finding),
              testing::ContainsRegex("simulated.*refuted: .*rule smem-low-bits"));
}

TEST_F(Commands, ReplayBlamesLlcOnlyIfTheControlIsRightAndTheResultSteady) {
  const Case finding = unalignedParts("gfx1100");
  EXPECT_THAT(replay("corrupt=k", finding), HasSubstr("the reference's code failed too"));
  EXPECT_THAT(replay("smem-low-bits=after-sum,flake=k", finding), HasSubstr("flaky"));
}

TEST_F(Commands, ReplayRunsWhatMayFaultOnlyIfAllowed) {
  const std::vector<std::string> allowed = {"--llc=llc-16", "--allow-faults"};
  EXPECT_THAT(replay("gpu=gfx1030", negativeImmediate(), {allowed[0]}),
              HasSubstr("--allow-faults runs it"));
  EXPECT_THAT(replay("gpu=gfx1030", negativeImmediate(), allowed),
              HasSubstr("faulted: Aborted: Memory access fault"));
  EXPECT_THAT(replay("gpu=gfx1030,survives-faults", negativeImmediate(), allowed),
              HasSubstr("faulted: hipDeviceSynchronize gave hipErrorIllegalAddress"));
  EXPECT_THAT(replay("gpu=gfx1030,smem-negative-offset=works", negativeImmediate(), allowed),
              HasSubstr("against rule smem-negative-offset"));
}

TEST_F(Commands, ReplaySkipsWithTheReason) {
  EXPECT_THAT(replay("gpu=gfx942", unalignedParts("gfx1100")), HasSubstr("the device is gfx942"));
  EXPECT_THAT(replay("release=507", unalignedParts("gfx1100")),
              HasSubstr("does not load a version 6"));
  const Case r600 =
      makeCase("define amdgpu_kernel void @k() {\nret void\n}\n", {Target::parse("cayman")}, {});
  EXPECT_THAT(replay("", r600), HasSubstr("HIP does not run cayman"));
  EXPECT_THAT(replay("", unalignedParts("gfx700")), HasSubstr("HIP does not run gfx7"));
  EXPECT_THAT(replay("", caseOf("gfx1100", loadAt("i64 8"), 0, 0)),
              HasSubstr("finds nothing wrong"));
}

TEST_F(Commands, AfterAFaultOrAHangOnlyACanaryLetsTheRunGoOn) {
  const std::string campaign =
      campaignOf({negativeImmediate(), unalignedParts("gfx1030")}).folder();
  std::vector<std::string> command = {"replay", campaign, "--llc=llc-16", "--allow-faults"};
  const std::string wrecked = on("gpu=gfx1030,wreck=" + at("wreck"), command).output;
  command.emplace_back("--deadline=5");
  const std::string hung = on("gpu=gfx1030,hangs", command).output;
  EXPECT_THAT(hung, testing::ContainsRegex("111: [^\n]*faulted: no answer before the deadline"));
  EXPECT_THAT(hung, testing::ContainsRegex("222: [^\n]*confirmed"));
  EXPECT_THAT(wrecked, testing::ContainsRegex("111: [^\n]*faulted"));
  EXPECT_THAT(wrecked, testing::ContainsRegex("222: [^\n]*the canary kernel failed"));
}

TEST_F(Commands, BundleResultsMergeBackAndOnlyHardwareCounts) {
  const CampaignStore store = campaignOf({unalignedParts("gfx1100")});
  const std::vector<std::string> merge = {"replay", store.folder(), "--results", at("bundle")};
  ASSERT_EQ(runAddrfuzz({"bundle", store.folder(), "--out", at("bundle")}).code, 0);
  EXPECT_TRUE(fs::exists(at("bundle/runner/gpu.cpp")));
  EXPECT_EQ(runAddrfuzz({"bundle", store.folder(), "--out", at("bundle")}).code, 2);
  EXPECT_EQ(runAddrfuzz(merge).code, 2);

  ASSERT_TRUE(runBundle("smem-low-bits=after-sum").succeeded());
  EXPECT_EQ(runAddrfuzz(merge).code, 125);
  EXPECT_EQ(store.findings()[0].gpuVerdict(), GpuVerdict::Skipped);
  dropSimulationMark();
  EXPECT_EQ(runAddrfuzz(merge).code, 0);
  EXPECT_EQ(store.findings()[0].gpuVerdict(), GpuVerdict::Refuted);

  ASSERT_TRUE(runBundle("").succeeded());
  dropSimulationMark();
  EXPECT_EQ(runAddrfuzz(merge).code, 1);
  EXPECT_EQ(store.findings()[0].gpuVerdict(), GpuVerdict::Confirmed);

  fs::copy(at("bundle/jobs/00000-control.job"), at("bundle/jobs/00000.job"),
           fs::copy_options::overwrite_existing);
  EXPECT_THAT(runAddrfuzz(merge).errors, HasSubstr("is not a result of this bundle's job"));
}

TEST_F(Commands, ConformRecoversTheReadingsOfTheStandIn) {
  const Readings readings = {
      {"smem-low-bits", "after-sum"},    {"buffer-soffset-checked", "counted"},
      {"global-voffset-sign", "signed"}, {"ds-append-address", "m0-base"},
      {"smem-negative-offset", "works"}, {"flat-aperture", "undefined"}};
  std::string gpu = "gpu=gfx90a:sramecc+:xnack-";
  for (const auto &[rule, reading] : readings)
    gpu.append(",").append(rule).append("=").append(reading);
  fs::create_directory(at("corpus"));
  const ProcessResult run = on(gpu, {"conform", "--out", at("out"), "--corpus", at("corpus"),
                                     "--allow-faults", "--count=6", "--repeat=1"});
  EXPECT_EQ(run.code, 0) << run.output << run.errors;
  const DeviceProfile profile = parseProfile(report("profile.json"), "profile");
  EXPECT_TRUE(profile.simulated);
  EXPECT_THAT(profile.readings, testing::IsSupersetOf(readings));
  EXPECT_THAT(report("results.csv"), testing::ContainsRegex("generated.0.[0-5],Pass"));
}

TEST_F(Commands, ConformFailsUnlessTheBaselineExpectsIt) {
  const Case plain = caseOf("gfx1100", loadAt("i32 %x"), 0, 8);
  EXPECT_EQ(conformOn("devices=2", plain).code, 0);
  EXPECT_EQ(conformOn("", plain, {"--min-tests=2"}).code, 1);
  EXPECT_THAT(conformOn("flake=k", plain).output, HasSubstr("corpus.b.0.reference: Flake"));
  EXPECT_THAT(conformOn("fault=k", plain).output, HasSubstr("corpus.b.0.reference: Crash"));
  fs::remove_all(at("out"));
  EXPECT_EQ(conformOn("corrupt=k", plain).code, 1);
  EXPECT_THAT(report("junit.xml"), HasSubstr("<failure"));
  writeFileAtomically(at("gfx1100-fails.txt"), report("failures.csv"));
  EXPECT_EQ(conformOn("corrupt=k", plain, {"--baseline", at("")}).code, 0);
  const ProcessResult mended = conformOn("", plain, {"--baseline", at("")});
  EXPECT_EQ(mended.code, 1);
  EXPECT_THAT(mended.output, HasSubstr("UnexpectedPass"));
}

TEST_F(Commands, AnObjectKeepsItsCrossingOf4GiBOrIsSkipped) {
  const Case crossing = caseOf("gfx1100", loadAt("i32 %x"), 0, 32, 0x1'ffff'fff0);
  for (const char *gpu : {"memory=100000000", "release=507"}) {
    EXPECT_EQ(conformOn(gpu, crossing).code, 0) << gpu;
    EXPECT_EQ(parseResult(report("00000.result")).addresses.at(1) & UINT32_MAX, 0xffff'fff0);
  }
  EXPECT_EQ(conformOn("release=507,memory=100000000", crossing).code, 1);
  EXPECT_THAT(report("results.csv"), HasSubstr("hipMalloc has no 4096 MiB"));
}

TEST_F(Commands, AnObjectThatIsNamedByItsAddressNeedsThatAddress) {
  const Case exact = caseOf(
      "gfx1100",
      "%a = ptrtoint ptr addrspace(4) %in to i64\n%d = sub i64 %a, 1048576\n" + loadAt("i64 %d"), 0,
      0);
  EXPECT_EQ(conformOn("grants-hints", exact).code, 0);
  EXPECT_EQ(conformOn("", exact).code, 1);
  EXPECT_THAT(report("results.csv"), HasSubstr("needs its exact address"));
}

TEST_F(Commands, ADynamicStackIsGrantedOrSkipped) {
  const std::string body = "%a = alloca i32, i32 %x, addrspace(5)\n"
                           "%p = getelementptr i32, ptr addrspace(5) %a, i32 1000\n"
                           "store volatile i32 %x, ptr addrspace(5) %p\n"
                           "%v = load volatile i32, ptr addrspace(5) %p";
  EXPECT_EQ(conformOn("", caseOf("gfx1100", body, 0, 1001)).code, 0) << report("results.csv");
  EXPECT_THAT(conformOn("", caseOf("gfx1100", body, 0, 5000)).output, Not(HasSubstr("Crash")));
  EXPECT_THAT(report("results.csv"), HasSubstr("does not grant a stack"));
}

} // namespace
} // namespace addrfuzz::device
