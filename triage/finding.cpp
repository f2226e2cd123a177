// From a hit to a finding: confirm, reduce, blame, name.
#include "triage/finding.h"

#include "triage/blame.h"
#include "triage/cause.h"
#include "triage/reduce/reduce.h"

#include <llvm/ADT/STLExtras.h>

namespace addrfuzz {
namespace {

/// Moves the first discrepancy that is wanted to the front.
bool putFirst(KernelResult &result, const std::function<bool(const Discrepancy &)> &isWanted) {
  std::vector<Discrepancy> &all = result.judgement.discrepancies;
  const auto wanted = llvm::find_if(all, isWanted);
  if (wanted != all.end())
    std::rotate(all.begin(), wanted, wanted + 1);
  return wanted != all.end();
}

} // namespace

std::expected<Finding, std::string> diagnose(const Case &hit, const Llc &llc,
                                             const DiagnoseOptions &options) {
  CheckOptions checking{.compilers = {{std::shared_ptr<void>(), &llc}},
                        .isels = {hit.options().isel},
                        .profiles = options.profiles,
                        .solverSteps = hit.launches.empty() ? defaultSolverSteps : 0};
  if (!options.kernel.empty())
    checking.kernels = {options.kernel};
  std::vector<KernelResult> results = check(hit, checking);
  const auto first = llvm::find_if(
      results, [](const KernelResult &result) { return isFinding(result.verdict()); });
  if (first == results.end())
    return std::unexpected(headline(results.front()) + " " + results.front().judgement.reason);
  putFirst(*first, [&](const Discrepancy &one) {
    return signatureOf(one, first->options.isel) == options.signature;
  });
  return diagnoseResult(hit, *first, llc, options);
}

Finding diagnoseResult(const Case &checked, const KernelResult &result, const Llc &llc,
                       const DiagnoseOptions &options) {
  Suspect suspect{FailureKind::of(result), result.kernel, options.profiles};
  // Each step that keeps a hang waits for it, so those get a second, and only the result all its
  // time.
  std::optional<Llc> impatient;
  if (result.failure && result.failure->message.contains("time limit"))
    impatient.emplace(llc.name(), ProcessLimits{.cpuSeconds = 1});
  Budget budget(options.maxCompiles, options.stop,
                impatient ? Budget::shortHang : Budget::fullHang);
  Finding finding{
      .reduced = reduce(caseOf(checked, result), suspect, impatient ? *impatient : llc, budget)};
  finding.fullyReduced = !budget.isSpent();
  suspect.kind.family.reset();

  finding.result = check(finding.reduced, {.compilers = {{std::shared_ptr<void>(), &llc}},
                                           .kernels = {result.kernel},
                                           .profiles = options.profiles,
                                           .solverSteps = 0})
                       .at(0);
  // A compiler that fails only at times may pass now.
  if (!putFirst(finding.result,
                [&](const Discrepancy &one) { return suspect.kind.matches(one); }) &&
      finding.result.verdict() != Verdict::Crash) {
    finding.reduced = caseOf(checked, result);
    finding.result = result;
    finding.fullyReduced = false;
  }
  finding.reduced = caseOf(finding.reduced, finding.result);
  suspect.kind = FailureKind::of(finding.result);
  finding.blame = blame(finding.reduced, suspect, llc);
  nameCause(finding, suspect, llc);
  return finding;
}

} // namespace addrfuzz
