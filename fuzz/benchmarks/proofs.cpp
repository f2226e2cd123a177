// How many generated single-access kernels the oracle decides, by a finding or a proof, in a
// second.
#include "compiler/batch.h"
#include "fuzz/benchmarks/measurements.h"
#include "fuzz/generator/generator.h"
#include "oracle/ir_module.h"
#include "oracle/proof.h"

#include <fmt/core.h>

#include <algorithm>
#include <ctime>

namespace addrfuzz {
namespace {

constexpr size_t kernelsPerCompile = 5;

struct Outcomes {
  unsigned proved = 0, refuted = 0;
  std::vector<double> seconds;
  std::map<std::string, unsigned> undecided;
};

/// Samples first, as `check` does.
ProofResult decide(const Kernel &kernel, const GeneratedKernel &generated,
                   const MachineCode &code) {
  const Launch *example = nullptr;
  for (const Launch &launch : generated.launches) {
    const auto trial = prepareTrial(kernel, launch);
    if (trial && isFinding(judge(kernel, *trial, code).verdict))
      return {.outcome = ProofResult::Outcome::Refuted};
    if (trial && !example)
      example = &launch;
  }
  return prove(kernel, code, {.example = example});
}

void measureCompile(const Bench &bench, Family family, const CompileOptions &compile,
                    uint64_t &seed, Outcomes &tally) {
  GeneratorOptions options{.target = compile.target,
                           .families = {family},
                           .llvmVersion = bench.newest->majorVersion(),
                           .singleAccess = true};
  options.weights[static_cast<size_t>(Feature::Loops)] = 0;
  if (availableFamilies(options).empty())
    return;
  std::vector<std::string> names;
  std::vector<GeneratedKernel> kernels;
  while (kernels.size() < kernelsPerCompile)
    kernels.push_back(
        generateKernel(seed++, options, names.emplace_back(fmt::format("k{}", kernels.size()))));
  const auto moduleOf = [&](std::span<const size_t> positions) {
    std::vector<GeneratedKernel> chosen;
    for (const size_t position : positions)
      chosen.push_back(kernels[position]);
    return joinKernels(chosen, options);
  };
  const IrModule module(joinKernels(kernels, options), compile.target);
  for (const BatchPart &part : compileBatch(*bench.newest, compile, names, moduleOf)) {
    if (!part.result)
      continue;
    const std::unique_ptr<MachineCode> code = loadMachineCode(*part.result, compile.target).value();
    for (const size_t position : part.kernels) {
      const std::clock_t start = std::clock();
      const ProofResult result = decide(Kernel(*module.function(names[position]), compile.target),
                                        kernels[position], *code);
      const double seconds =
          tally.seconds.emplace_back(1.0 * (std::clock() - start) / CLOCKS_PER_SEC);
      if (result.outcome == ProofResult::Outcome::Undecided || seconds > 1)
        ++tally.undecided[seconds > 1 ? "over 1 s" : result.reason];
      else
        ++(result.outcome == ProofResult::Outcome::Proved ? tally.proved : tally.refuted);
    }
  }
}

} // namespace

void measureProofs(const Bench &bench) {
  fmt::print("\n| Family | Kernels | Proved | Refuted | Decided in 1 s | Median | Undecided "
             "|\n|---|---|---|---|---|---|---|\n");
  uint64_t seed = bench.seed << 32;
  for (size_t family = 0; family < static_cast<size_t>(Family::R600); ++family) {
    Outcomes tally;
    for (const char *cpu : {"gfx900", "gfx942", "gfx1030", "gfx1100", "gfx1200"})
      for (const Isel isel : {Isel::SelectionDag, Isel::GlobalIsel})
        measureCompile(bench, static_cast<Family>(family), {Target::parse(cpu), isel}, seed, tally);
    if (tally.seconds.empty())
      continue;
    std::ranges::sort(tally.seconds);
    std::string reasons;
    for (const auto &[reason, count] : tally.undecided)
      reasons += fmt::format("{}{}: {}", reasons.empty() ? "" : "; ", reason, count);
    fmt::print("| {} | {} | {} | {} | {:.0f}% | {:.0f} ms | {} |\n", familyNames[family],
               tally.seconds.size(), tally.proved, tally.refuted,
               100.0 * (tally.proved + tally.refuted) / tally.seconds.size(),
               1000 * tally.seconds[tally.seconds.size() / 2], reasons);
  }
}

} // namespace addrfuzz
