// What tells one bug from another, once a case is reduced and a pass is blamed.
//
// GPUs, constants, symptoms and verdicts are no part of it.
#include "triage/cause.h"

#include "oracle/ir_module.h"
#include "triage/code_flaws.h"
#include "triage/constructs.h"

#include <fmt/format.h>
#include <llvm/IR/Module.h>

namespace addrfuzz {
namespace {

std::string causeOfCrash(const Finding &finding, llvm::Module &module) {
  const CompileFailure &failure = *finding.result.failure;
  std::string signature = signatureOf(failure);
  const Blame &blame = finding.blame;
  if (failure.message.starts_with("broken IR"))
    return signature + ", after " + blame.pass;
  if (!blame.isIrPass && blame.pass != "legalizer")
    if (const std::string_view what = mishandledBy(finding.result.options.isel, module);
        !what.empty())
      return std::string(what);
  // A message with no pass, or a signal with no telling frame, is shared by all that leads to it.
  const bool isBareSignal = failure.message.starts_with("killed") && !signature.contains(", at ");
  if (!isBareSignal && blame.pass != selectionOrLater)
    return signature;
  const std::string pointers = withKindOfPointer(module);
  // An instruction that the GPU lacks kills whichever late pass first asks for its size.
  return isBareSignal && !blame.isIrPass && !pointers.empty()
             ? "crash: " + failure.message + pointers
             : signature + pointers;
}

std::string_view flawInCode(const Finding &finding, const llvm::Module &module, const Llc &llc) {
  const Case &reduced = finding.reduced;
  const unsigned lane = finding.result.judgement.discrepancies.at(0).lane;
  const CompileResult compiled = llc.compile(reduced.ir, reduced.options());
  const auto code = compiled ? loadMachineCode(*compiled, *reduced.target) : std::unexpected("");
  if (code)
    for (const llvm::Function &function : module)
      if (const std::string_view flaw = flawIn((*code)->listing(function.getName()), lane);
          !flaw.empty())
        return flaw;
  return {};
}

/// Whether the range check counts soffset is a detail of that check.
std::string_view topicOf(const HardwareRule &rule) {
  return rule.name == "buffer-soffset-checked" ? "buffer-range-check" : rule.name;
}

/// What tells apart the lowerings that may each break this rule.
std::string detailOfRule(const Discrepancy &wrong, llvm::Module &module) {
  if (wrong.rule->name == "vmem-alignment" || wrong.rule->name == "ds-alignment")
    return withUnsplitAccess(module);
  if (wrong.rule->name == "ds-range" && wrong.family == Family::Flat)
    return ", with a flat access";
  return withOwnLowering(module);
}

/// ", in sdag" unless the other selector has the bug too.
std::string selectorOf(const Finding &finding, const Suspect &suspect, const Llc &llc) {
  Case other = finding.reduced;
  other.isel = other.isel == Isel::GlobalIsel ? Isel::SelectionDag : Isel::GlobalIsel;
  return suspect.under(other, llc, false).isSame
             ? ""
             : fmt::format(", in {}", nameOf(*finding.reduced.isel));
}

/// For wrong code with no rule, flaw or pass to name it by.
std::string kindOfCode(const Finding &finding, llvm::Module &module, const Suspect &suspect,
                       const Llc &llc) {
  const Discrepancy &wrong = finding.result.judgement.discrepancies.at(0);
  // With the selector that failed, since the other may fail on the same case for its own reason.
  if (const std::string spoiler = withValueSpoiler(module); !spoiler.empty())
    return fmt::format("code{}, in {}", spoiler, nameOf(finding.result.options.isel));
  const std::string construct = withTellingConstruct(module);
  if (wrong.family == Family::Scratch && wrong.instruction.starts_with("ds_"))
    return "code for an alloca that was moved to LDS";
  // Frames are lowered by code that both selectors share.
  if (wrong.family == Family::Scratch || wrong.family == Family::Stack)
    return fmt::format("{} code{}", nameOf(wrong.family), construct);
  // A constant may be loaded by either unit, and each has its own selection.
  const bool isVectorLoad = wrong.family == Family::Smem && !wrong.instruction.starts_with("s_");
  return fmt::format("{} code{}{}", nameOf(isVectorLoad ? Family::Global : wrong.family), construct,
                     selectorOf(finding, suspect, llc));
}

struct Name {
  std::string cause, title;
};

Name nameOfWrongCode(const Finding &finding, llvm::Module &module, const Suspect &suspect,
                     const Llc &llc) {
  const Discrepancy &wrong = finding.result.judgement.discrepancies.at(0);
  const Blame &blame = finding.blame;
  // Any of the schedulers may act on a dependence that is missing, and none is at fault.
  const bool isOnlyExposed =
      blame.pass.contains("sched") && (wrong.rule || !isCommonSymptom(wrong.symptom));
  const bool hasPass = blame.pass != selectionOrLater && !isOnlyExposed;
  if (!blame.isIrPass) {
    std::string flaw(flawInCode(finding, module, llc));
    if (flaw.empty() && !wrong.rule && !hasPass && !isCommonSymptom(wrong.symptom))
      flaw = wrong.symptom + withKindOfCopy(module);
    if (!flaw.empty())
      return {"wrong code: " + flaw, "Wrong code: " + flaw};
    if (wrong.rule) {
      const std::string detail = detailOfRule(wrong, module);
      return {fmt::format("rule {}{}{}", topicOf(*wrong.rule), hasPass ? ", in " + blame.pass : "",
                          detail),
              fmt::format("{} breaks the hardware rule {}{}", hasPass ? blame.pass : "Code",
                          wrong.rule->name, detail)};
    }
  }
  if (hasPass) {
    // The address is right, and code that trusts the flag breaks whichever rule comes first.
    const bool isStaleFlag = wrong.verdict == Verdict::Hazard && blame.evidence.contains("poison");
    const std::string cause = blame.pass + (isStaleFlag ? ", with a flag that no longer holds"
                                                        : withTellingConstruct(module));
    return {cause, "Miscompile in " + cause};
  }
  // Where SelectionDAG does not crash on such a construct, it makes up an address.
  if (const std::string what(mishandledBy(Isel::SelectionDag, module));
      !what.empty() && finding.result.options.isel == Isel::SelectionDag)
    return {what, what};
  const std::string code = kindOfCode(finding, module, suspect, llc);
  return {"wrong " + code, "Wrong " + code};
}

} // namespace

void nameCause(Finding &finding, const Suspect &suspect, const Llc &llc) {
  const IrModule parsed(finding.reduced.ir, *finding.reduced.target);
  llvm::Module &module = parsed.module();
  if (finding.result.failure) {
    finding.family = likeliestFamily(module);
    finding.cause = causeOfCrash(finding, module);
    llvm::StringRef what = finding.cause;
    what.consume_front("crash: ");
    finding.title = "llc fails: " + what.str();
  } else {
    finding.family = finding.result.judgement.discrepancies.at(0).family;
    Name name = nameOfWrongCode(finding, module, suspect, llc);
    finding.cause = std::move(name.cause);
    finding.title = std::move(name.title);
  }
  finding.id = findingId(finding.cause);
}

} // namespace addrfuzz
