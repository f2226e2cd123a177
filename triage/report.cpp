// The Markdown report of one finding.
#include "triage/report.h"

#include "oracle/ir_module.h"
#include "support/markup.h"
#include "triage/values.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Module.h>

namespace addrfuzz {
namespace {

using llvm::StringRef;

std::string fenced(std::string_view language, StringRef text) {
  std::string fence = "```";
  while (text.contains(fence))
    fence += '`';
  return fmt::format("{}{}\n{}\n{}\n\n", fence, language, text.trim('\n').str(), fence);
}

/// So that Markdown shows it as it is, also in a table.
std::string literal(std::string_view text) {
  std::string escaped;
  for (const char character : text) {
    if (StringRef("\\`*_[]<>|&#~@$").contains(character))
      escaped += '\\';
    escaped += character == '\n' ? ' ' : character;
  }
  return escaped;
}

std::string printValue(const Word &word, llvm::Instruction &instruction, const Launch &launch) {
  if (const llvm::Value *base = baseOfOffsets(instruction))
    return fmt::format("{}{:+#x}", base->getNameOrAsOperand(), signExtend(word.bits, 32));
  const llvm::Type &type = *instruction.getType();
  if (word.object)
    return fmt::format("&{}{:+#x}", launch.objects[*word.object].name,
                       static_cast<int64_t>(word.bits));
  const int64_t asSigned = type.isIntegerTy() && !type.isIntegerTy(1)
                               ? signExtend(word.bits, type.getIntegerBitWidth())
                               : static_cast<int64_t>(word.bits);
  return word.bits < 10 ? std::to_string(word.bits)
                        : fmt::format("{} ({:#x})", asSigned, word.bits);
}

std::string intermediateValues(const Finding &finding, const IrModule &module) {
  const Discrepancy &wrong = finding.result.judgement.discrepancies.front();
  const Launch &launch = *finding.result.witness;
  const auto values =
      valuesInLane(module.module(), *finding.reduced.target, launch, wrong.group, wrong.lane);
  std::string lines;
  for (const auto [instruction, value] : llvm::zip(instructionsOf(module.module()), values)) {
    if (!value)
      continue;
    std::string text;
    llvm::raw_string_ostream(text) << *instruction;
    lines += fmt::format("{:<66} ; {}\n", StringRef(text).trim().str(),
                         printValue(*value, *instruction, launch));
  }
  if (lines.empty())
    return "";
  return fmt::format("What the IR computes in lane {}:\n\n", wrong.lane) + fenced("llvm", lines);
}

std::string annotatedAssembly(const Finding &finding, const Llc &llc, const IrModule &module) {
  const CompileResult compiled = llc.compile(finding.reduced.ir, finding.reduced.options());
  const auto code =
      compiled ? loadMachineCode(*compiled, *finding.reduced.target) : std::unexpected("");
  if (!code)
    return "";
  std::string text;
  for (const llvm::Function &function : module.module()) {
    if (!function.isDeclaration())
      text += function.getName().str() + ":\n";
    for (const ListingLine &line : (*code)->listing(function.getName())) {
      text += "  " + StringRef(line.text).trim().str();
      const auto &all = finding.result.judgement.discrepancies;
      if (const auto wrong = std::ranges::find(all, line.pc, &Discrepancy::pc); wrong != all.end())
        text += "   ; <-- " + wrong->symptom + (wrong->actual.empty() ? "" : ": " + wrong->actual) +
                (wrong->expected.empty() ? "" : ", expected " + wrong->expected);
      text += "\n";
    }
  }
  return "## Assembly\n\n" + fenced("asm", text);
}

/// For example "fails: gfx900, gfx942; right: gfx1100".
std::string byOutcome(const std::vector<Sighting> &sightings) {
  std::vector<std::string> groups;
  for (const std::string_view outcome : {"fails", "right", "fails in another way", "cannot tell"}) {
    std::vector<std::string> places;
    for (const Sighting &sighting : sightings)
      if (sighting.outcome() == outcome)
        places.push_back(literal(sighting.where));
    if (!places.empty())
      groups.push_back(fmt::format("{}: {}", outcome, fmt::join(places, ", ")));
  }
  return llvm::join(groups, "; ");
}

std::string reachSection(const Reach &reach) {
  if (reach.releases.empty())
    return "";
  std::string text = "## Where it happens\n\n";
  for (const auto &[label, sightings] : {std::pair{"Selectors", &reach.selectors},
                                         {"Optimisation levels", &reach.levels},
                                         {"Generations", &reach.generations}})
    if (!sightings->empty())
      text += fmt::format("- {} — {}\n", label, byOutcome(*sightings));
  const auto versionOf = [](const Sighting *release) {
    return release ? literal(release->where) : "none of those tried";
  };
  text += fmt::format("- First bad release: {}\n- First fixed release: {}\n\n| Release | llc | "
                      "Result | Note |\n|---|---|---|---|\n",
                      versionOf(reach.firstBad()), versionOf(reach.firstFixed()));
  for (const Sighting &release : reach.releases)
    text +=
        fmt::format("| {} | {} | {} | {} |\n", literal(release.where), literal(release.llc->name()),
                    release.outcome(), release.attempt.isSame ? "" : literal(release.attempt.note));
  return text + "\n";
}

std::string blameSection(const Finding &finding) {
  const Blame &blame = finding.blame;
  std::string text =
      fmt::format("## Blame\n\n**{}**: {}.\n\n", literal(blame.pass), literal(blame.evidence));
  if (!blame.avoidingFlags.empty())
    text += fmt::format("The code is right with {}.\n\n",
                        literal(llvm::join(blame.avoidingFlags, " ")));
  if (finding.result.failure)
    return text;
  const HardwareRule *rule = finding.result.judgement.discrepancies.front().rule;
  if (!rule)
    return text + "This rests on no special rule of the "
                  "hardware.\n\n";
  return text +
         fmt::format(
             "This rests on the hardware rule **{}** ({}): {}\n\nSource: {}. Confidence: {}.\n\n",
             rule->name, describe(rule->generations), literal(rule->statement),
             literal(rule->source), nameOf(rule->confidence));
}

} // namespace

std::string shellArguments(const CompileOptions &options) {
  return llvm::join(llvm::map_range(Llc::arguments(options), shellWord), " ");
}

std::string draftReport(const Finding &finding, const Llc &llc, const Reach &reach,
                        const KnownBug *known) {
  const IrModule module(finding.reduced.ir, *finding.reduced.target);
  std::string text =
      fmt::format("# \\[AMDGPU\\] {}\n\nVerdict: **{}**, with LLVM {}.\n\n", literal(finding.title),
                  nameOf(finding.result.verdict()), literal(llc.version()));
  if (known)
    text +=
        fmt::format("This matches a known bug: {}. {}\n\n", literal(known->title),
                    known->link.empty() ? "No upstream report is listed." : literal(known->link));
  text += "## Reproducer\n\n" + fenced("llvm", finding.reduced.ir) +
          fenced("sh", fmt::format("{} {} case.ll -o -", shellWord(llc.name()),
                                   shellArguments(finding.reduced.options())));
  if (!finding.fullyReduced)
    text += "The reduction stopped early, so this may get smaller.\n\n";
  if (const auto &failure = finding.result.failure)
    text += "## What llc prints\n\n" +
            fenced("text", failure->message + "\n\n" + failure->log.substr(0, 6000));
  else
    text += "## Witness\n\n" + fenced("text", describe(finding.result)) +
            intermediateValues(finding, module) + annotatedAssembly(finding, llc, module);
  text += blameSection(finding) + reachSection(reach) +
          "## Before you file this\n\n- Try LLVM main: it may be fixed already.\n- Read it: "
          "addrfuzz drafted it, and no person has checked it.\n";
  if (!finding.result.failure)
    text += "- The actual results come from an emulator. `addrfuzz replay case.ll` tries the case "
            "on a GPU.\n";
  return text;
}

} // namespace addrfuzz
