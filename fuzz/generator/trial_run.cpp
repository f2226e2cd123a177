#include "fuzz/generator/trial_run.h"

#include "compiler/reference.h"
#include "oracle/case.h"
#include "oracle/ir_module.h"
#include "oracle/judge.h"

#include <fmt/core.h>

namespace addrfuzz {
namespace {

std::string failureOf(const GeneratedKernel &kernel, const GeneratorOptions &options, Isel isel,
                      std::string_view problem, std::vector<Launch> launches) {
  return fmt::format("; {}\n{}", problem,
                     printCase(makeCase(joinKernels({&kernel, 1}, options), {options.target, isel},
                                        std::move(launches))));
}

void judgeKernel(const GeneratedKernel &generated, const Kernel &kernel, const MachineCode &code,
                 const GeneratorOptions &options, Isel isel, TrialRun &run) {
  std::string doubt;
  bool judged = false;
  for (const Launch &launch : generated.launches) {
    const auto trial = prepareTrial(kernel, launch);
    ++(trial ? run.launches : run.wastedLaunches);
    if (!trial)
      continue;
    judged = true;
    const Judgement judgement = judge(kernel, *trial, code);
    if (judgement.verdict == Verdict::Inconclusive)
      doubt = judgement.reason;
    if (isFinding(judgement.verdict)) {
      const Discrepancy &wrong = judgement.discrepancies.front();
      const std::string problem = fmt::format(
          "{}: {} in lane {}: `{}` for `{}`: {}, not {}", nameOf(wrong.verdict), wrong.symptom,
          wrong.lane, wrong.instruction, wrong.accessText, wrong.actual, wrong.expected);
      run.failures.push_back(failureOf(generated, options, isel, problem, {launch}));
      break;
    }
  }
  if (!judged || !doubt.empty()) {
    ++run.inconclusive[judged ? doubt : "no valid launch"];
    return;
  }
  ++run.kernels;
  run.accesses += generated.accesses;
}

} // namespace

void runTrials(std::span<const GeneratedKernel> kernels, const GeneratorOptions &options, Isel isel,
               const ModuleCompiler &compile, TrialRun &run) {
  const std::string text = joinKernels(kernels, options);
  const IrModule module(text, options.target);
  const CompileResult compiled = compile(text, module.module());
  if (!compiled && kernels.size() > 1) {
    for (const GeneratedKernel &kernel : kernels)
      runTrials({&kernel, 1}, options, isel, compile, run);
  } else if (!compiled && compiled.error().kind == CompileFailure::Kind::Crash) {
    run.failures.push_back(failureOf(kernels[0], options, isel,
                                     "crash: " + compiled.error().message, kernels[0].launches));
  } else if (!compiled) {
    ++run.inconclusive[compiled.error().message];
  } else if (const auto code = loadMachineCode(*compiled, options.target); !code) {
    run.inconclusive[code.error()] += kernels.size();
  } else {
    for (const GeneratedKernel &generated : kernels)
      judgeKernel(generated, Kernel(*module.function(generated.name), options.target), **code,
                  options, isel, run);
  }
}

void runReferenceTrials(std::span<const GeneratedKernel> kernels, const GeneratorOptions &options,
                        TrialRun &run) {
  const ReferenceCompiler reference({.metadata = false});
  const auto compile = [&](std::string_view, const llvm::Module &module) {
    return reference.compile(module, options.target);
  };
  runTrials(kernels, options, Isel::SelectionDag, compile, run);
}

/// An immediate that no field holds shows only in the encoding, so each new extreme is encoded.
bool ReferenceFuzzing::needsAssembler(const Selection &selection, Generation generation) {
  constexpr uint64_t assembledOneIn = 128;
  bool needed = compiles_++ % assembledOneIn == 0;
  for (const AccessSelection &access : selection.accesses) {
    auto &[least, greatest] = encoded_[{generation, access.mode}];
    const int64_t immediate = access.folds.immediate;
    needed = needed || immediate < least || immediate > greatest;
    least = std::min(least, immediate);
    greatest = std::max(greatest, immediate);
  }
  return needed;
}

TrialRun ReferenceFuzzing::judgeInput(std::span<const uint8_t> bytes) {
  // Mutations vary the values, so further launches of one kernel would add less than they cost.
  const GeneratorOptions options{
      .target = targetChosenBy(bytes), .referenceOnly = true, .launches = 1};
  const GeneratedKernel kernel = generateKernel(bytes, options, "k");
  const auto attempt = [&](bool mayGoUnassembled) {
    const auto compile = [&](std::string_view, const llvm::Module &module) -> CompileResult {
      auto selection =
          selectModule(module, options.target, {.metadata = false, .brokenRule = brokenRule_});
      if (mayGoUnassembled && selection && !needsAssembler(*selection, options.target.generation))
        return Code{Code::Form::Unassembled, std::move(selection->assembly)};
      return codeOf(std::move(selection), options.target);
    };
    TrialRun run;
    runTrials({&kernel, 1}, options, Isel::SelectionDag, compile, run);
    return run;
  };
  const TrialRun quick = attempt(true);
  // Only encoded code can fail.
  return quick.failures.empty() ? quick : attempt(false);
}

} // namespace addrfuzz
