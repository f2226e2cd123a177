// The probes on the emulator: they assemble, read only what they wrote, and tell readings apart.
#include "device-tests/probes/kernel_text.h"
#include "device-tests/staging.h"
#include "selector/tests/wait_check.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>

namespace addrfuzz::device {
namespace {

struct Assembled {
  Probe probe;
  std::string object;
  std::unique_ptr<MachineCode> code;
};

class Probes : public testing::TestWithParam<const char *> {
protected:
  void SetUp() override {
    for (const Probe &probe : allProbes(target)) {
      const auto object = assemble(probe.assembly, target);
      ASSERT_TRUE(object) << probe.name << ": " << object.error();
      probes.push_back(
          {probe, *object, loadMachineCode({Code::Form::Object, *object}, target).value()});
    }
  }

  std::vector<Prediction> predictionsOf(const Assembled &each) const {
    return predict(*each.code, probeSignature(), dispatch);
  }

  /// What the runner would report from hardware that follows `readings`.
  JobResult resultOn(const Readings &readings, const Assembled &each, const Job &job) const {
    const Observation seen = each.code->run(probeSignature(), dispatch, {.readings = &readings});
    JobResult result{.addresses = {launch.objects[0].address}, .reason = "it faulted"};
    if (const PlacedJob placed(job, launch, dispatch); !placed.mayFault(seen))
      result.launches = {reportOf(placed.changesIn(*seen.memory))};
    return result;
  }

  Target target = Target::parse(GetParam());
  Launch launch = probeLaunch();
  Dispatch dispatch = makeDispatch(launch, probeSignature(), target);
  std::vector<Assembled> probes;
};

TEST_P(Probes, AtTheLimitsDependOnNoDisputeAndBreakNoRule) {
  for (const Assembled &each : probes) {
    if (!each.probe.name.starts_with("limit."))
      continue;
    const std::vector<Prediction> predictions = predictionsOf(each);
    const Observation &observation = predictions[0].observation;
    EXPECT_EQ(observation.unmodelled.value_or(""), "") << each.probe.name;
    EXPECT_EQ(predictions[0].readings, Readings()) << each.probe.name;
    EXPECT_TRUE(observation.incidents.empty()) << each.probe.name;
  }
}

/// Real LDS and scratch hold leftovers that the emulator cannot foretell.
TEST_P(Probes, ReadNoLdsOrScratchThatTheyDidNotWrite) {
  for (const Assembled &each : probes) {
    for (const auto &[readings, observation] : predictionsOf(each)) {
      std::set<std::pair<Space, uint64_t>> written;
      for (const MachineEvent &event : observation.trace) {
        const uint64_t address = event.address.lane(0);
        const bool readsZero = event.data.lane(0) == 0 || !observation.incidents.empty();
        if (event.kind == AccessKind::Store)
          written.insert({event.space, address / 4});
        else if (event.space != Space::Global && !readsZero)
          EXPECT_TRUE(written.contains({event.space, address / 4}) &&
                      written.contains({event.space, (address + 3) / 4}))
              << each.probe.name << " at " << address;
      }
    }
  }
}

TEST_P(Probes, CarryTheirWaitsAndNeedThem) {
  for (const Assembled &each : probes) {
    std::vector<Instruction> code;
    for (const ListingLine &line : each.code->listing(probeSignature().name))
      code.push_back(parseInstruction(line.text).value());
    EXPECT_EQ(WaitCheck::problemsIn(code, target), std::vector<std::string>()) << each.probe.name;
    std::erase_if(code, [](const Instruction &one) { return one.mnemonic.starts_with("s_wait"); });
    EXPECT_FALSE(WaitCheck::problemsIn(code, target).empty()) << each.probe.name;
  }
}

TEST_P(Probes, AReadAcrossTheEndOfLdsIsAllZeroOnlyOnGfx11) {
  for (const Assembled &each : probes) {
    if (each.probe.name != "rule.ds-end-of-allocation")
      continue;
    const uint64_t out = launch.objects[0].address + launch.arguments[1][0].bits;
    for (const auto &[readings, observation] : predictionsOf(each))
      EXPECT_EQ(observation.memory->load(u64(out), 4, bit(true)).lane(0) == 0,
                target.generation == Generation::Gfx11);
  }
}

TEST_P(Probes, RecoverEveryReadingOfEveryRule) {
  // No instruction of these GPUs can be encoded so as to tell.
  const std::set<std::pair<std::string_view, Generation>> untellable = {
      {"sbuffer-low-bits", Generation::Gfx8}, {"scratch-no-st-mode", Generation::Gfx10_1}};
  // A sum that wraps at 2^48 lands near 0, where HIP puts nothing.
  constexpr std::string_view needsLowAddresses = "buffer-address-width",
                             hasNoProbe = "register-index";
  std::vector<Job> jobs;
  jobs.reserve(probes.size());
  for (const Assembled &each : probes)
    jobs.push_back(probeJob(each.probe, target, each.object));
  for (size_t choice = 0; choice < 3; ++choice) {
    Readings hardware;
    for (const HardwareRule &rule : hardwareRules())
      if (target.isIn(rule.generations) && rule.readings.size() > 1 &&
          rule.name != needsLowAddresses && rule.name != hasNoProbe &&
          !untellable.contains({rule.name, target.generation}))
        hardware.emplace(rule.name, rule.readings[choice % rule.readings.size()]);
    std::vector<std::vector<Hypothesis>> evidence;
    evidence.reserve(probes.size());
    for (size_t index = 0; index < probes.size(); ++index)
      evidence.push_back(weigh(probes[index].probe, target, jobs[index],
                               resultOn(hardware, probes[index], jobs[index])));
    const Readings settled = settle(evidence, {});
    for (const auto &[rule, reading] : hardware)
      EXPECT_EQ(settled.contains(rule) ? settled.at(rule) : "not settled", reading) << rule;
  }
}

INSTANTIATE_TEST_SUITE_P(EachGeneration, Probes,
                         testing::Values("gfx803", "gfx900", "gfx90a", "gfx942", "gfx950",
                                         "gfx1010", "gfx1030", "gfx1100", "gfx1200", "gfx1250"));

TEST(Settle, LeavesOpenARuleWithAProbeThatDidNotRun) {
  const std::vector<std::vector<Hypothesis>> evidence = {
      {{{{"rule", "undefined"}}, true, ""}, {{{"rule", "works"}}, false, ""}}};
  EXPECT_EQ(settle(evidence, {}), (Readings{{"rule", "works"}}));
  EXPECT_EQ(settle(evidence, std::vector<std::string>{"rule"}), Readings());
}

TEST(Settle, LeavesOpenARuleWhoseProbesContradictEachOther) {
  const std::vector<std::vector<Hypothesis>> evidence = {
      {{{{"rule", "a"}}, false, ""}, {{{"rule", "b"}}, false, "differs"}},
      {{{{"rule", "a"}}, false, "differs"}, {{{"rule", "b"}}, false, ""}}};
  EXPECT_EQ(settle(evidence, {}), Readings());
}

} // namespace
} // namespace addrfuzz::device
