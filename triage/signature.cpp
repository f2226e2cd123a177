// What hits are grouped by before anything is spent on them.
#include "compiler/diagnostics.h"
#include "triage/finding.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/xxhash.h>

#include <bit>

namespace addrfuzz {
namespace {

using llvm::StringRef;

bool namesOperation(StringRef message) {
  return message.starts_with_insensitive("cannot select: ") || message.starts_with("unable to ");
}

/// One group of the first match, or nothing.
StringRef matchOf(const llvm::Regex &pattern, StringRef text, unsigned group) {
  llvm::SmallVector<StringRef> groups;
  return pattern.match(text, &groups) ? groups[group] : "";
}

/// Such as s24 or s48, which no register and no access has.
bool hasOddInteger(StringRef instruction) {
  static const llvm::Regex scalar("[( ]s([0-9]+)[)>]");
  for (StringRef digits; !(digits = matchOf(scalar, instruction, 1)).empty();) {
    unsigned bits = 0;
    if (!digits.getAsInteger(10, bits) && !std::has_single_bit(bits) && bits % 32 != 0)
      return true;
    instruction = instruction.substr(digits.end() - instruction.begin());
  }
  return false;
}

/// Flat, global and constant accesses share most of their selection.
std::string memoryNamed(StringRef addressSpace) {
  return addressSpace == "2"   ? "GDS"
         : addressSpace == "3" ? "LDS"
         : addressSpace == "5" ? "private memory"
                               : "global memory";
}

/// What GlobalISel or the selector lacks. That is the opcode, except where one opcode stands for
/// many operations, or one missing type stops many opcodes.
std::string subjectOf(StringRef instruction) {
  static const llvm::Regex operation("(^|= (nuw |nsw |disjoint |inbounds |nusw |exact "
                                     ")*)([A-Za-z][A-Za-z_0-9:]*[A-Za-z0-9])( |<|$)"),
      intrinsic("intrinsic[( ][@%](llvm(\\.[a-z_]+)+)([^a-z0-9_]|$)"), space("addrspace ([0-9]+)");
  if (const StringRef name = matchOf(intrinsic, instruction, 1); !name.empty())
    return name.str();
  if (hasOddInteger(instruction))
    return "on an integer of odd size";
  const StringRef opcode = matchOf(
      operation,
      instruction.contains(" = ") ? instruction.substr(instruction.find("= ")) : instruction, 3);
  if (llvm::is_contained({"G_LOAD", "G_STORE", "load", "store"}, opcode))
    return "a load or store of " + memoryNamed(matchOf(space, instruction, 1));
  return opcode.str();
}

/// Without value names, types, addresses and other numbers.
std::string withoutParticulars(StringRef message) {
  if (const auto [complaint, instruction] = message.split(": "); namesOperation(message))
    return complaint.lower() + " " + subjectOf(instruction);
  // Releases word this one in both directions.
  if (message.contains("illegal") && message.ends_with("GPR copy"))
    return "illegal VGPR to SGPR copy";
  static const llvm::Regex particular("[%@][-A-Za-z0-9_.$]+|0x[0-9a-f]+|[0-9]+");
  std::string text = message.split(" (in function").first.str();
  while (particular.match(text))
    text = particular.sub("_", text);
  return text;
}

/// Not a pass manager's, nor one that walks over freed memory and fails there only in some runs.
bool isTelling(StringRef frame) {
  return !frame.contains("::run") && !frame.contains("ValueHandleBase");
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
      failure.message.starts_with("killed") && !frames.empty() && isTelling(frames.front()))
    text += ", at " + frames.front();
  return text;
}

std::string findingId(std::string_view cause) {
  return fmt::format("{:012x}", llvm::xxh3_64bits(StringRef(cause)) >> 16);
}

} // namespace addrfuzz
