// What hits are grouped by before anything is spent on them.
#include "compiler/diagnostics.h"
#include "triage/finding.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/xxhash.h>

namespace addrfuzz {
namespace {

using llvm::StringRef;

bool namesOperation(StringRef message) {
  return message.starts_with_insensitive("cannot select: ") || message.starts_with("unable to ");
}

/// Without value names, types, addresses and other numbers.
std::string withoutParticulars(StringRef message) {
  // What cannot be selected is a whole instruction, of which only the operation lasts.
  const auto [complaint, instruction] = message.split(": ");
  if (namesOperation(message)) {
    static const llvm::Regex operation("(^|= (nuw |nsw |disjoint |inbounds |nusw |exact "
                                       ")*)([A-Za-z][A-Za-z_0-9:]*[A-Za-z0-9])( |<|$)");
    llvm::SmallVector<StringRef> groups;
    const StringRef defined = instruction.split(" = ").second.empty()
                                  ? instruction
                                  : instruction.substr(instruction.find("= "));
    return complaint.lower() + " " + (operation.match(defined, &groups) ? groups[3].str() : "");
  }
  // Releases word this one in both directions.
  if (message.contains("illegal") && message.ends_with("GPR copy"))
    return "illegal VGPR to SGPR copy";
  static const llvm::Regex particular("[%@][-A-Za-z0-9_.$]+|0x[0-9a-f]+|[0-9]+");
  std::string text = message.split(" (in function").first.str();
  while (particular.match(text))
    text = particular.sub("_", text);
  return text;
}

} // namespace

bool isCommonSymptom(std::string_view symptom) {
  return symptom.starts_with("wrong ") || symptom.starts_with("missing ") ||
         symptom.contains("outside every");
}

std::string signatureOf(const Discrepancy &discrepancy, Isel isel) {
  const std::string_view verdict = nameOf(discrepancy.verdict);
  // A rule says more than the family or the selector, which would only multiply its findings.
  if (discrepancy.rule)
    return fmt::format("{}: rule {}{}", verdict, discrepancy.rule->name,
                       discrepancy.accessText.contains("s.buffer.load") ? ", with s.buffer.load"
                                                                        : "");
  if (!isCommonSymptom(discrepancy.symptom))
    return fmt::format("{}: {}", verdict, discrepancy.symptom);
  return fmt::format("{}: wrong {} {}, in {}", verdict, nameOf(discrepancy.family),
                     discrepancy.symptom.contains("value") ? "value" : "address", nameOf(isel));
}

std::string signatureOf(const CompileFailure &failure) {
  std::string text = "crash: " + withoutParticulars(failure.message);
  // The verifier only finds what another pass broke, and not all releases name the pass that
  // cannot handle an operation.
  const bool needsPass =
      !failure.message.starts_with("broken IR") && !namesOperation(failure.message);
  if (const std::string pass = crashedPass(failure.log); needsPass && !pass.empty())
    text += ", in " + pass;
  // A signal says nothing of the cause. A hang is stopped at a frame that is a matter of chance.
  if (const auto frames = crashFrames(failure.log);
      failure.message.starts_with("killed") && !frames.empty() && !frames.front().contains("::run"))
    text += ", at " + frames.front();
  return text;
}

std::string findingId(std::string_view cause) {
  return fmt::format("{:012x}", llvm::xxh3_64bits(StringRef(cause)) >> 16);
}

} // namespace addrfuzz
