#include "cli/campaign_output.h"

#include "fuzz/campaign/wording.h"
#include "support/input_error.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <cerrno>

namespace addrfuzz {
namespace {

constexpr size_t shownInFull = 3, shownInBrief = 30, shownGpus = 4;

std::string placesOf(const SummaryFinding &finding) {
  std::vector<std::string> gpus = gpusOf(finding);
  if (const size_t all = gpus.size(); all > shownGpus) {
    gpus.resize(shownGpus);
    gpus.back() = fmt::format("{} more", all - shownGpus + 1);
  }
  return fmt::format("{} on {}", counted(finding.hits, "hit"), fmt::join(gpus, ", "));
}

void printInBrief(const SummaryFinding &finding, const Gate &gate) {
  std::vector<std::string> notes = {placesOf(finding)};
  if (const std::string excuse = gate.excuseFor(finding); !excuse.empty())
    notes.push_back(excuse);
  if (finding.counts() && finding.retry.state != FindingState::Open)
    notes.emplace_back(nameOf(finding.retry.state));
  if (finding.cause.empty())
    notes.emplace_back("not triaged yet");
  if (!finding.knownAs.empty())
    notes.push_back("known: " + (finding.upstream.empty() ? finding.knownAs : finding.upstream));
  fmt::print("{}  {:<10}  {}\n{:26}{}\n", finding.id, nameOf(finding.verdict), finding.title, "",
             fmt::join(notes, "; "));
}

void printInFull(const CampaignStore &store, const SummaryFinding &finding) {
  fmt::print("\n{} {}\n  reproduce    {}\n", finding.id,
             std::string_view(llvm::StringRef(finding.description).rtrim()),
             reproducerOf(program_invocation_name, finding, store.caseOf(finding.id)));
}

} // namespace

std::vector<Flag> GateFlags::add(std::vector<Flag> own) {
  own.push_back({"--baseline", &baseline_, "FILE",
                 "Findings that do not fail: a copy of a campaign's baseline.json"});
  own.push_back(
      {"--fail-on", &failOn_, "LIST",
       "Verdicts that fail: miscompile, crash, hazard, disputed (default: all), or none"});
  return own;
}

Gate GateFlags::gate() const {
  Gate gate;
  if (hasBaseline())
    gate.baseline = readBaseline(baseline_);
  if (!failOn_.empty())
    gate.failOn.clear();
  for (const std::string &given : failOn_) {
    const std::string name = llvm::StringRef(given).trim().lower();
    if (const std::optional<Verdict> verdict = verdictNamed(name); verdict && isFinding(*verdict))
      gate.failOn.push_back(*verdict);
    else if (name != "none")
      throw InputError(fmt::format(
          "--fail-on takes miscompile, crash, hazard, disputed or none, not {:?}", given));
  }
  return gate;
}

Flag corpusLimitFlag(uint64_t &limit) {
  return {"--max-corpus", &limit, "N", "Prune the corpus to this many entries"};
}

void printFindings(const CampaignStore &store, const Summary &summary, const Gate &gate) {
  // Until it is reduced a finding has dozens of inputs, so it is shown only for want of a better.
  for (size_t index = 0; index < std::min(summary.findings.size(), shownInFull); ++index)
    if (const SummaryFinding &finding = summary.findings[index];
        gate.fails(finding) && (index == 0 || !finding.cause.empty()))
      printInFull(store, finding);
  const size_t shown = std::min(summary.findings.size(), shownInBrief);
  if (shown > 0)
    fmt::print("\nFindings, each with its case in {}:\n", store.caseOf("ID").string());
  for (size_t index = 0; index < shown; ++index)
    printInBrief(summary.findings[index], gate);
  if (shown < summary.findings.size())
    fmt::print("summary.json and the report list {} more.\n", summary.findings.size() - shown);
  if (const std::vector<KnownBug> gone = gate.goneFrom(summary); !gone.empty()) {
    fmt::print("\nIn the baseline, but fixed or not seen in this campaign:\n");
    for (const KnownBug &bug : gone)
      fmt::print("  {}\n", bug.title.empty() ? bug.cause : bug.title);
  }
}

std::string describeFindings(const Summary &summary, const Gate &gate) {
  if (summary.findings.empty())
    return "no findings";
  Counts kinds;
  for (const SummaryFinding &finding : summary.findings) {
    const std::string excuse = gate.excuseFor(finding);
    if (!excuse.empty())
      ++kinds[excuse];
    else if (finding.cause.empty())
      ++kinds["not triaged yet"];
    else
      ++kinds[finding.knownAs.empty() ? "new" : "known"];
  }
  std::vector<std::string> parts;
  for (const auto &[kind, count] : ranked(kinds))
    parts.push_back(fmt::format("{} {}", grouped(count), kind));
  return fmt::format("{} ({})", counted(summary.findings.size(), "finding"),
                     fmt::join(parts, ", "));
}

bool anyFails(const Summary &summary, const Gate &gate) {
  return std::ranges::any_of(summary.findings,
                             [&](const SummaryFinding &finding) { return gate.fails(finding); });
}

} // namespace addrfuzz
