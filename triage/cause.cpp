// What tells one bug from another, once a case is reduced and a pass is blamed.
#include "triage/cause.h"

#include "oracle/ir_module.h"
#include "triage/values.h"

#include <fmt/format.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include <set>

namespace addrfuzz {
namespace {

std::set<std::string> traitsOf(llvm::Module &module) {
  std::set<std::string> traits;
  for (const llvm::Instruction *instruction : instructionsOf(module))
    traits.insert(instruction->getOpcodeName());
  return traits;
}

} // namespace

void nameCause(Finding &finding) {
  const IrModule module(finding.reduced.ir, *finding.reduced.target);
  if (finding.result.failure) {
    finding.cause = signatureOf(*finding.result.failure);
  } else {
    const Discrepancy &wrong = finding.result.judgement.discrepancies.at(0);
    finding.family = wrong.family;
    finding.cause =
        fmt::format("{} | {} | {} | {}", finding.blame.pass, wrong.rule ? wrong.rule->name : "",
                    nameOf(wrong.family), fmt::join(traitsOf(module.module()), " "));
  }
  finding.title = finding.cause;
  finding.id = findingId(finding.cause);
}

} // namespace addrfuzz
