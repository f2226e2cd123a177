// Judges generated kernels against a compiler that runs in this process.
#pragma once

#include "compiler/compiler.h"
#include "fuzz/generator/generator.h"
#include "selector/selector.h"

#include <functional>
#include <map>

namespace llvm {
class Module;
} // namespace llvm

namespace addrfuzz {

struct TrialRun {
  uint64_t kernels = 0, accesses = 0; ///< That were compiled and judged.
  uint64_t launches = 0, wastedLaunches = 0;
  std::map<std::string, uint64_t> inconclusive; ///< Kernels, by reason.
  /// Each a case that `check` takes, after a comment that says what is wrong.
  std::vector<std::string> failures;
};

/// Gets the kernels both as text and parsed.
using ModuleCompiler = std::function<CompileResult(std::string_view, const llvm::Module &)>;

/// Adds to `run`. If the module does not compile, each kernel is tried alone.
void runTrials(std::span<const GeneratedKernel> kernels, const GeneratorOptions &options, Isel isel,
               const ModuleCompiler &compile, TrialRun &run);

/// The same, with the reference selector.
void runReferenceTrials(std::span<const GeneratedKernel> kernels, const GeneratorOptions &options,
                        TrialRun &run);

/// Judges the reference selector on a fuzzer's inputs, with the shortcuts that suit so many.
/// LLVM's assembler takes longer than all else together, so most code runs as it is written.
class ReferenceFuzzing {
public:
  explicit ReferenceFuzzing(const SelectionRule *brokenRule = nullptr) : brokenRule_(brokenRule) {}

  TrialRun judgeInput(std::span<const uint8_t> bytes);

private:
  bool needsAssembler(const Selection &selection, Generation generation);

  const SelectionRule *brokenRule_;
  uint64_t compiles_ = 0;
  /// The least and the greatest immediate that have been through the assembler.
  std::map<std::pair<Generation, Mode>, std::pair<int64_t, int64_t>> encoded_;
};

} // namespace addrfuzz
