#include "device-tests/probes/probe.h"

#include "device-tests/probes/kernel_text.h"
#include "device-tests/staging.h"
#include "support/input_error.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace addrfuzz::device {
namespace {

template <typename Type>
Type valueOf(std::expected<Type, std::string> result, const Probe &probe) {
  if (!result)
    throw InputError(fmt::format("probe {}: {}", probe.name, result.error()));
  return std::move(*result);
}

/// A probe on the emulator, under every reading.
struct Emulation {
  Emulation(const Probe &probe, const Target &target, const std::string &code, Launch placed)
      : launch(std::move(placed)), dispatch(makeDispatch(launch, probeSignature(), target)),
        predictions(predict(*valueOf(loadMachineCode({Code::Form::Object, code}, target), probe),
                            probeSignature(), dispatch)) {
    for (const Prediction &prediction : predictions)
      if (prediction.observation.unmodelled)
        throw InputError(
            fmt::format("probe {}: {}", probe.name, *prediction.observation.unmodelled));
  }

  Launch launch;
  Dispatch dispatch;
  std::vector<Prediction> predictions;
};

using Candidates = std::map<std::string, std::set<std::string>>;

/// Drops each reading that some probe has no fitting hypothesis for, until none is left to drop.
void eliminate(std::span<const std::vector<Hypothesis>> evidence, Candidates &candidates) {
  for (bool dropped = true; dropped;) {
    dropped = false;
    for (const std::vector<Hypothesis> &hypotheses : evidence) {
      const auto supports = [&](const std::string &rule, const std::string &reading) {
        return std::ranges::any_of(hypotheses, [&](const Hypothesis &hypothesis) {
          return hypothesis.fits() &&
                 std::ranges::all_of(hypothesis.readings, [&](const auto &entry) {
                   return entry.first == rule ? entry.second == reading
                                              : candidates[entry.first].contains(entry.second);
                 });
        });
      };
      std::set<std::string> rules;
      for (const Hypothesis &hypothesis : hypotheses)
        for (const auto &[rule, reading] : hypothesis.readings)
          rules.insert(rule);
      for (const std::string &rule : rules)
        dropped |= std::erase_if(candidates[rule], [&](const std::string &reading) {
                     return !supports(rule, reading);
                   }) > 0;
    }
  }
}

} // namespace

std::vector<Probe> allProbes(const Target &target) {
  std::vector<Probe> probes = limitProbes(target);
  std::ranges::move(ruleProbes(target), std::back_inserter(probes));
  return probes;
}

std::string linkProbe(const Probe &probe, const Target &target) {
  return valueOf(link(valueOf(assemble(probe.assembly, target), probe)), probe);
}

Job probeJob(const Probe &probe, const Target &target, const std::string &code) {
  const Emulation emulation(probe, target, code, probeLaunch());
  JobBuilder builder(emulation.launch, emulation.dispatch);
  for (const Prediction &prediction : emulation.predictions)
    builder.touch(prediction.observation.trace);
  Job job = builder.build(probeSignature(), target, code, std::span(keptBitChoices).first(1));
  const PlacedJob placed(job, emulation.launch, emulation.dispatch);
  job.mayFault =
      probe.risky || std::ranges::any_of(emulation.predictions, [&](const Prediction &prediction) {
        return placed.mayFault(prediction.observation);
      });
  return job;
}

Job canaryJob(const Target &target) {
  KernelText kernel(target);
  kernel.setVector(KernelText::result, 0x600d'ca9a);
  kernel.report();
  const Probe canary{"canary", kernel.finish()};
  Job job = probeJob(canary, target, linkProbe(canary, target));
  const Emulation emulation(canary, target, job.code, probeLaunch());
  job.expected = reportOf(PlacedJob(job, emulation.launch, emulation.dispatch)
                              .changesIn(*emulation.predictions[0].observation.memory));
  return job;
}

std::vector<Hypothesis> weigh(const Probe &probe, const Target &target, const Job &job,
                              const JobResult &result) {
  const Emulation emulation(probe, target, job.code, relocated(probeLaunch(), result.addresses));
  const PlacedJob placed(job, emulation.launch, emulation.dispatch);
  std::vector<Hypothesis> hypotheses;
  hypotheses.reserve(emulation.predictions.size());
  for (const auto &[readings, observation] : emulation.predictions)
    hypotheses.push_back(
        {readings, placed.mayFault(observation),
         result.launches.empty()
             ? result.reason
             : placed
                   .difference(placed.changesIn(*observation.memory), changesOf(result.launches[0]))
                   .value_or("")});
  return hypotheses;
}

Readings settle(std::span<const std::vector<Hypothesis>> evidence,
                std::span<const std::string> unprobed) {
  Candidates candidates, foretelling;
  for (const std::vector<Hypothesis> &hypotheses : evidence)
    for (const Hypothesis &hypothesis : hypotheses)
      for (const auto &[rule, reading] : hypothesis.readings) {
        candidates[rule].insert(reading);
        if (!hypothesis.allowsAnything)
          foretelling[rule].insert(reading);
      }
  eliminate(evidence, candidates);

  Readings settled;
  for (auto &[rule, readings] : candidates) {
    // A reading that allows anything fits any result, so it yields to one that foretold them.
    if (readings.size() > 1)
      std::erase_if(readings, [&](const std::string &reading) {
        return !foretelling[rule].contains(reading);
      });
    if (readings.size() == 1 && !std::ranges::count(unprobed, rule))
      settled[rule] = *readings.begin();
  }
  return settled;
}

std::vector<std::string> rulesOf(const Probe &probe, const Target &target) {
  const Emulation emulation(probe, target, valueOf(assemble(probe.assembly, target), probe),
                            probeLaunch());
  std::set<std::string> rules;
  for (const Prediction &prediction : emulation.predictions)
    for (const auto &[rule, reading] : prediction.readings)
      rules.insert(rule);
  return {rules.begin(), rules.end()};
}

} // namespace addrfuzz::device
