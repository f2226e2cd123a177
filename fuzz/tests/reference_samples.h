// Generated kernels, ready for the reference selector and the oracle.
#pragma once

#include "compiler/reference.h"
#include "fuzz/generator/generator.h"
#include "oracle/ir_module.h"
#include "oracle/judge.h"

namespace addrfuzz {

/// One GPU of the generation, in each wave size and with each kind of scratch that it has.
inline std::vector<Target> variantsOf(Generation generation) {
  using enum Generation;
  std::vector<Target> targets = {representativeOf(generation)};
  const auto alsoWith = [&](std::string_view feature) {
    for (size_t index = 0, count = targets.size(); index < count; ++index)
      targets.push_back(targets[index].withFeatures(feature));
  };
  if (GenerationSet::between(Gfx10_1, Gfx12).contains(generation))
    alsoWith("+wavefrontsize64");
  if (GenerationSet{Gfx9, Gfx90a, Gfx10_1, Gfx10_3}.contains(generation))
    alsoWith("+enable-flat-scratch");
  return targets;
}

inline uint64_t seedOf(Generation generation, uint64_t index) {
  return index * 16 + static_cast<unsigned>(generation);
}

class Sample {
public:
  Sample(uint64_t seed, const GeneratorOptions &options)
      : Sample(generateKernel(seed, options, "k"), options) {}
  Sample(GeneratedKernel kernel, const GeneratorOptions &options)
      : target(options.target), generated(std::move(kernel)),
        text(joinKernels({&generated, 1}, options)), module(text, target) {}

  static GeneratorOptions optionsFor(const Target &target, unsigned launches = 2) {
    return {.target = target, .referenceOnly = true, .launches = launches};
  }

  const llvm::Function &function() const { return *module.function("k"); }

  std::vector<Trial> trials(const Kernel &kernel) const {
    std::vector<Trial> valid;
    for (const Launch &launch : generated.launches)
      if (std::expected<Trial, Rejection> trial = prepareTrial(kernel, launch))
        valid.push_back(std::move(*trial));
    return valid;
  }

  /// The gravest verdict over all launches, and over all readings of the unsettled rules.
  Judgement judgeUnderEveryReading(const Code &code) const {
    const auto machine = loadMachineCode(code, target);
    if (!machine)
      return {.verdict = Verdict::Inconclusive, .reason = machine.error()};
    const Kernel kernel(function(), target);
    std::optional<Judgement> gravest;
    const auto consider = [&](const Judgement &judgement) {
      if (!gravest || judgement.verdict > gravest->verdict)
        gravest = judgement;
    };
    for (const Trial &trial : trials(kernel)) {
      const Judgement judgement = judge(kernel, trial, **machine);
      consider(judgement);
      for (const HardwareRule *rule : judgement.assumedRules)
        for (const std::string_view reading : rule->readings)
          consider(
              judge(kernel, trial, **machine, {{std::string(rule->name), std::string(reading)}}));
    }
    return gravest.value_or(
        Judgement{.verdict = Verdict::Inconclusive, .reason = "no valid launch"});
  }

  const Target target;
  const GeneratedKernel generated;
  const std::string text;
  const IrModule module;
};

} // namespace addrfuzz
