// A lit test for one finding. FileCheck cannot run code, so the test forbids what the bad compiler
// emits: as little as tells it from the right code that is at hand.
#include "oracle/ir_module.h"
#include "triage/report.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Regex.h>

namespace addrfuzz {
namespace {

using llvm::StringRef;
using Lines = std::vector<std::string>;

/// From the function's label on, or in all functions if none is named.
Lines instructionsIn(const CompileResult &assembly, const std::string &function = "") {
  Lines lines;
  bool inside = function.empty();
  for (StringRef line : llvm::split(assembly ? StringRef(assembly->bytes) : "", '\n')) {
    if (!function.empty() && line.starts_with(".Lfunc_end"))
      inside = false;
    inside |= line.starts_with(function + ":") || line.starts_with('"' + function + "\":");
    const StringRef text = line.split(';').first.trim();
    if (inside && line.starts_with("\t") && !text.empty() && llvm::isAlpha(text[0]))
      lines.push_back(text.str());
  }
  return lines;
}

/// A FileCheck pattern for the instruction with any registers.
std::string withAnyRegisters(std::string text) {
  static const llvm::Regex reg("([ -])([vsa])([0-9]+|\\[[0-9]+:[0-9]+\\])");
  while (reg.match(text))
    text = reg.sub("\\1\\2{{[^ ,]+}}", text);
  return text + "{{$}}";
}

bool isBookkeeping(StringRef instruction) {
  return llvm::any_of(std::array{"s_wait", "s_delay", "s_nop", "s_clause", "s_endpgm", "s_sendmsg"},
                      [&](StringRef prefix) { return instruction.starts_with(prefix); });
}

/// The bad function's instructions, up to and with the wrong one.
Lines leadingToFault(const Finding &finding, const Llc &llc) {
  const CompileOptions options = finding.reduced.options();
  const CompileResult assembly = llc.compile(finding.reduced.ir, options, Code::Form::Assembly);
  const CompileResult object = llc.compile(finding.reduced.ir, options);
  const auto code = object ? loadMachineCode(*object, options.target) : std::unexpected("");
  const IrModule module(finding.reduced.ir, options.target);
  for (const llvm::Function &function : module.module()) {
    const auto listing = code ? (*code)->listing(function.getName()) : std::vector<ListingLine>{};
    const auto wrong = std::ranges::find(listing, finding.result.judgement.discrepancies.front().pc,
                                         &ListingLine::pc);
    if (wrong == listing.end())
      continue;
    Lines lines = instructionsIn(assembly, function.getName().str());
    lines.resize(std::min<size_t>(lines.size(), wrong - listing.begin() + 1));
    return lines;
  }
  return instructionsIn(assembly, finding.result.kernel);
}

std::string forbiddenCode(const Finding &finding, const Llc &llc, const Reach &reach) {
  Lines right;
  const auto addRight = [&](const Llc &compiler, const std::vector<std::string> &flags) {
    CompileOptions options = finding.reduced.options();
    llvm::append_range(options.flags, flags);
    llvm::append_range(
        right, instructionsIn(compiler.compile(finding.reduced.ir, options, Code::Form::Assembly)));
  };
  for (const Sighting &release : reach.releases)
    if (release.attempt.verdict == Verdict::Agree)
      addRight(*release.llc, {});
  if (!reach.firstFixed() && !finding.blame.avoidingFlags.empty())
    addRight(llc, finding.blame.avoidingFlags);
  llvm::transform(right, right.begin(), withAnyRegisters);

  const Lines bad = leadingToFault(finding, llc);
  for (const std::string &instruction : llvm::reverse(bad))
    if (const std::string pattern = withAnyRegisters(instruction);
        !right.empty() && !isBookkeeping(instruction) && !llvm::is_contained(right, pattern))
      return "; Right code for this kernel has no such instruction.\n; CHECK-NOT: " + pattern +
             "\n";
  // Labels and comments may stand between the instructions.
  constexpr size_t longestSequence = 24;
  return fmt::format(
      "; No one instruction is known to tell wrong code from right, so this forbids the very "
      "sequence\n"
      "; that is wrong. With the fix in hand, replace it by update_llc_test_checks.py.\n; "
      "CHECK-NOT: {}\n",
      fmt::join(llvm::ArrayRef(bad).take_back(longestSequence), "{{([[:space:]]|[;.].*)+}}"));
}

} // namespace

std::string draftLitTest(const Finding &finding, const Llc &llc, const Reach &reach) {
  // lit reads % as the start of a substitution.
  const std::string arguments =
      llvm::join(llvm::split(shellArguments(finding.reduced.options()), '%'), "%%");
  std::string text =
      fmt::format("; RUN: llc {} < %s | FileCheck %s\n\n; {}\n\n", arguments, finding.title);
  if (!finding.result.failure)
    text += forbiddenCode(finding, llc, reach);
  else
    text += fmt::format("; CHECK: {}\n", finding.result.kernel);
  return text + finding.reduced.ir;
}

} // namespace addrfuzz
