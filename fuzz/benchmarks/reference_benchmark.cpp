// The share of llc's folds that the reference selector also makes, of those that the oracle
// approves. With ADDRFUZZ_SHOW_MISSES set, each fold that it does not make is printed.
#include "compiler/llc.h"
#include "fuzz/tests/reference_samples.h"
#include "oracle/proof.h"
#include "triage/explain_pairing.h"

#include <benchmark/benchmark.h>
#include <fmt/format.h>

namespace addrfuzz {
namespace {

constexpr unsigned kernelsForEachGeneration = 120;
constexpr uint64_t solverSteps = 2'000'000;

struct Tally {
  unsigned folds = 0, made = 0;
  unsigned undecided = 0; ///< Folds not made, in code that the solver neither proved nor refuted.

  void add(const Tally &other) {
    folds += other.folds;
    made += other.made;
    undecided += other.undecided;
  }
};

/// Each unsettled rule under its reading at `position`, or its last.
Readings readingsAt(size_t position, const Target &target) {
  Readings readings;
  for (const HardwareRule &rule : hardwareRules())
    if (target.isIn(rule.generations))
      readings.emplace(rule.name, rule.readings[std::min(position, rule.readings.size() - 1)]);
  return readings;
}

/// Sampling passes many folds that are wrong on rare inputs, so the solver is asked as well.
ProofResult::Outcome askSolver(const Kernel &kernel, const MachineCode &code,
                               const Launch &example) {
  using enum ProofResult::Outcome;
  ProofResult::Outcome all = Proved;
  for (const size_t position : {1, 0}) {
    const ProofResult::Outcome one =
        prove(kernel, code, {solverSteps, readingsAt(position, kernel.target()), &example}).outcome;
    if (one == Refuted)
      return one;
    all = one == Proved ? all : one;
  }
  return all;
}

/// Folds are compared by kind, since the two lay out frames and split large constants differently.
Tally compare(const Folds &llc, const AccessSelection &selection) {
  const Folds &reference = selection.folds;
  // A register in which llc has the frame's address or a constant is no gain over an immediate that
  // holds the same.
  const bool needsNoSecondRegister =
      selection.foldsWholeConstant && reference.immediate != 0 &&
      (selection.placement != 0 || selection.family == Family::Smem) &&
      std::ranges::none_of(selection.refused,
                           [](const Refusal &refusal) { return refusal.folds.twoRegisters; });
  Tally tally;
  for (const auto &[byLlc, byReference] :
       {std::pair(llc.immediate != 0, reference.immediate != 0),
        std::pair(llc.twoRegisters, reference.twoRegisters || needsNoSecondRegister),
        std::pair(llc.scaled, reference.scaled)}) {
    tally.folds += byLlc;
    tally.made += byLlc && byReference;
  }
  return tally;
}

Tally tallyKernel(const Sample &sample, const Code &code) {
  if (sample.judgeUnderEveryReading(code).verdict != Verdict::Agree)
    return {};
  const Kernel kernel(sample.function(), sample.target);
  const std::unique_ptr<MachineCode> machine = loadMachineCode(code, sample.target).value();
  const std::vector<Trial> trials = sample.trials(kernel);
  const auto paired = pairAccesses(kernel, trials, *machine);
  const std::vector<AccessSelection> selections = selectAccesses(sample.function(), sample.target);

  Tally tally;
  std::string misses;
  for (unsigned access = 0; access < paired.size(); ++access) {
    const auto selection =
        std::ranges::find(selections, &kernel.instructionOf(access), &AccessSelection::access);
    if (!paired[access] || selection == selections.end())
      continue;
    const std::string text = machine->instructionText(paired[access]->pc);
    const Tally one =
        compare(foldsOf(parseInstruction(text).value(), sample.target).value(), *selection);
    tally.add(one);
    if (one.made == one.folds)
      continue;
    misses += fmt::format("miss: {} | {} | {} {} |", kernel.describeAccess(access), text,
                          nameOf(selection->mode), selection->folds.immediate);
    for (const Refusal &refusal : selection->refused)
      misses += fmt::format(" {}", refusal.rule->name);
    misses += '\n';
  }
  if (misses.empty())
    return tally;
  const ProofResult::Outcome outcome = askSolver(kernel, *machine, trials.front().launch);
  if (outcome == ProofResult::Outcome::Refuted)
    return {};
  if (outcome == ProofResult::Outcome::Undecided)
    tally.undecided = tally.folds - tally.made;
  if (std::getenv("ADDRFUZZ_SHOW_MISSES"))
    fmt::print("{}\n{}{}\n", sample.target.id(), misses, sample.generated.text);

  return tally;
}

void referenceFoldShare(benchmark::State &state) {
  const Llc llc(defaultLlc());
  for ([[maybe_unused]] auto iteration : state) {
    Tally total;
    for (const Generation generation : amdgcnGenerations()) {
      Tally own;
      const std::vector<Target> targets = variantsOf(generation);
      for (unsigned index = 0; index < kernelsForEachGeneration; ++index) {
        GeneratorOptions options = Sample::optionsFor(targets[index / 2 % targets.size()], 32);
        options.singleAccess = true;
        const Sample sample(seedOf(generation, state.range() + index), options);
        const Isel isel = index % 2 == 0 ? Isel::SelectionDag : Isel::GlobalIsel;
        if (const CompileResult code = llc.compile(sample.text, {sample.target, isel}))
          own.add(tallyKernel(sample, *code));
      }
      state.counters[std::string(nameOf(generation))] = 1.0 * own.made / own.folds;
      total.add(own);
    }
    state.counters["folds"] = total.folds;
    state.counters["missed"] = total.folds - total.made;
    state.counters["undecided"] = total.undecided;
    state.counters["share"] = 1.0 * total.made / total.folds;
  }
}

// The argument is the first seed.
BENCHMARK(referenceFoldShare)->Arg(2000)->Iterations(1)->Unit(benchmark::kSecond);

} // namespace
} // namespace addrfuzz
