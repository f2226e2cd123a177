// A result as people read it.
#include "compiler/diagnostics.h"
#include "triage/check.h"
#include "triage/finding.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

namespace addrfuzz {
namespace {

constexpr size_t maxDiscrepancies = 3, maxUnreached = 5, maxFrames = 4, maxLaunchLines = 40;

/// A label, then lines that all start in one column.
std::string row(std::string_view label, const std::vector<std::string> &lines) {
  std::string text;
  for (const std::string &line : lines)
    if (!line.empty())
      text += fmt::format("  {:<12} {}\n", text.empty() ? label : "",
                          llvm::StringRef(line).trim().str());
  return text;
}

std::vector<std::string> atMost(size_t count, std::vector<std::string> lines) {
  if (const size_t all = lines.size(); all > count) {
    lines.resize(count);
    lines.push_back(fmt::format("and {} more", all - count));
  }
  return lines;
}

std::vector<std::string> ruleLines(const HardwareRule &rule) {
  std::vector<std::string> lines = {
      fmt::format("{}: {}", rule.name, rule.statement),
      fmt::format("source: {} (confidence: {})", rule.source, nameOf(rule.confidence))};
  if (rule.readings.size() > 1)
    lines.push_back(fmt::format("readings: {}", fmt::join(rule.readings, ", ")));
  return lines;
}

std::string describeDiscrepancy(const Discrepancy &wrong) {
  return row("what", {fmt::format("{}, in lane {} of workgroup {}", wrong.symptom, wrong.lane,
                                  fmt::join(wrong.group, ","))}) +
         row("IR access", {wrong.accessText}) + row("instruction", {wrong.instruction}) +
         row("expected", {wrong.expected}) + row("actual", {wrong.actual}) +
         row("rule", wrong.rule
                         ? ruleLines(*wrong.rule)
                         : std::vector<std::string>{isCommonSymptom(wrong.symptom)
                                                        ? "none: it is wrong by arithmetic alone"
                                                        : ""});
}

/// The launch as a case holds it, but with the arguments first and under their names.
std::vector<std::string> inputLines(const KernelResult &result) {
  std::vector<std::string> lines = printLaunch(*result.witness);
  lines.erase(lines.begin());
  const auto arguments = lines.end() - std::ssize(result.witness->arguments);
  for (auto [line, parameter] :
       llvm::zip(llvm::make_range(arguments, lines.end()), result.parameters))
    line = parameter.substr(parameter.find(" %") + 1) + line.substr(line.find(" ="));
  std::rotate(lines.begin(), arguments, lines.end());
  return atMost(maxLaunchLines, lines);
}

std::string describeCrash(const CompileFailure &failure) {
  std::vector<std::string> frames = crashFrames(failure.log);
  frames.resize(std::min(frames.size(), maxFrames));
  return row("what", {failure.message}) + row("in pass", {crashedPass(failure.log)}) +
         row("stack", frames);
}

} // namespace

std::string headline(const KernelResult &result) {
  std::string text = fmt::format("{}: @{} on {}", nameOf(result.verdict()), result.kernel,
                                 result.options.target.id());
  text += " (" + result.compiler;
  if (result.hasSelectors)
    text += fmt::format(", {}", nameOf(result.options.isel));
  for (const std::string &flag : result.options.flags)
    text += " " + flag;
  text += ")";
  if (result.verdict() == Verdict::Agree)
    text += fmt::format(", {} launch{}{}", result.launches, result.launches == 1 ? "" : "es",
                        result.proved ? ", proved" : "");
  if (result.change)
    text += fmt::format(" [{}]", nameOf(*result.change));
  return text;
}

std::string describe(const KernelResult &result) {
  std::string text = headline(result) + "\n";
  const Judgement &judgement = result.judgement;
  if (result.verdict() == Verdict::Crash && result.failure)
    return text + describeCrash(*result.failure);
  if (result.verdict() == Verdict::Inconclusive)
    text += row("reason", {judgement.reason});
  for (const Discrepancy &wrong :
       llvm::ArrayRef(judgement.discrepancies).take_front(maxDiscrepancies))
    text += describeDiscrepancy(wrong);
  if (judgement.discrepancies.size() > maxDiscrepancies)
    text += row("also", {fmt::format("{} more wrong instructions",
                                     judgement.discrepancies.size() - maxDiscrepancies)});
  if (result.witness)
    return text + row("inputs", inputLines(result));

  std::vector<std::string> assumed;
  assumed.reserve(judgement.assumedRules.size());
  for (const HardwareRule *rule : judgement.assumedRules)
    assumed.push_back(fmt::format("{} ({})", rule->name, nameOf(rule->confidence)));
  return text + row("assumed", {llvm::join(assumed, ", ")}) +
         row("unreached", atMost(maxUnreached, result.unreached));
}

} // namespace addrfuzz
