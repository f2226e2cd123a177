// Asks whether a changed case, or another compiler, still fails in the same way.
#include "triage/retry.h"

#include "compiler/dialect.h"
#include "support/input_error.h"
#include "triage/finding.h"

namespace addrfuzz {

namespace {

std::string rareSymptomOf(const Discrepancy &discrepancy) {
  return discrepancy.rule || isCommonSymptom(discrepancy.symptom) ? "" : discrepancy.symptom;
}

} // namespace

FailureKind FailureKind::of(const KernelResult &result) {
  if (result.failure)
    return {.crash = signatureOf(*result.failure)};
  const Discrepancy &first = result.judgement.discrepancies.at(0);
  return {first.verdict, first.family, rareSymptomOf(first),
          first.rule ? std::string(first.rule->name) : ""};
}

bool FailureKind::matches(const Discrepancy &discrepancy) const {
  if (!crash.empty() || symptom != rareSymptomOf(discrepancy))
    return false;
  return discrepancy.rule
             ? discrepancy.rule->name == rule
             : rule.empty() && family.value_or(discrepancy.family) == discrepancy.family;
}

void Budget::spendOn(const CompileResult &result) {
  left_ -= std::min(left_, !result && result.error().isHang() ? hangCost_ : 1);
}

std::vector<Trial> validTrials(const Kernel &kernel, std::span<const Launch> launches) {
  std::vector<Trial> trials;
  for (Launch launch : launches) {
    launch.kernel = kernel.signature().name;
    try {
      if (auto trial = prepareTrial(kernel, std::move(launch)))
        trials.push_back(std::move(*trial));
    } catch (const InputError &) {
      continue; // An edit or another GPU has left this launch behind.
    }
  }
  return trials;
}

Attempt Suspect::inFailure(const CompileFailure &failure) const {
  if (failure.kind != CompileFailure::Kind::Crash)
    return {.note = failure.message};
  return {Verdict::Crash, signatureOf(failure) == kind.crash, failure.message};
}

Attempt Suspect::inCode(const Kernel &lowered, std::span<const Trial> trials,
                        const MachineCode &code) const {
  Attempt gravest{.verdict = Verdict::Agree};
  if (trials.empty())
    gravest = {.note = "no launch is valid"};
  for (const Trial &trial : trials) {
    const Judgement judgement = judge(lowered, trial, code, profiles.readingsFor(lowered.target()));
    for (const Discrepancy &discrepancy : judgement.discrepancies)
      if (kind.matches(discrepancy))
        return {discrepancy.verdict, true, "", trial.launch, discrepancy};
    if (judgement.verdict <= gravest.verdict)
      continue;
    gravest = {judgement.verdict, false, judgement.reason};
    if (!judgement.discrepancies.empty()) {
      gravest.discrepancy = judgement.discrepancies[0];
      gravest.note = gravest.discrepancy.symptom;
    }
  }
  return gravest;
}

Attempt Suspect::inResult(const Case &testCase, const CompileResult &compiled, bool search) const {
  if (!compiled)
    return inFailure(compiled.error());
  if (!kind.crash.empty() && !search)
    return {.note = "it compiles"};
  const auto code = loadMachineCode(*compiled, *testCase.target);
  if (!code)
    return {.note = code.error()};
  const IrModule module(testCase.ir, *testCase.target);
  const Kernel lowered(*module.function(kernel), *testCase.target);
  const std::vector<Trial> given = validTrials(lowered, testCase.launches);
  Attempt attempt = inCode(lowered, given, **code);
  if (attempt.isSame || !search)
    return attempt;
  Attempt searched = inCode(lowered, searchLaunches(lowered).trials, **code);
  return searched.isSame || given.empty() ? searched : attempt;
}

Attempt Suspect::under(const Case &testCase, const Llc &llc, bool search) const {
  return inResult(testCase, llc.compile(irFor(testCase, llc), testCase.options()), search);
}

std::string irFor(const Case &testCase, const Llc &llc) {
  const IrModule module(testCase.ir, *testCase.target);
  return printForRelease(module.module(), llc.majorVersion());
}

} // namespace addrfuzz
