#include "fuzz/campaign/gate.h"

#include "support/files.h"
#include "support/junit.h"

#include <fmt/core.h>

#include <algorithm>

namespace addrfuzz {
namespace {

std::string junitOf(const Summary &summary, const Gate &gate) {
  using enum JunitCase::Outcome;
  // CI services take a suite without tests for an error, so the campaign itself is one.
  std::vector<JunitCase> cases = {
      {"addrfuzz", "campaign", summary.tally.kernels > 0 ? Passed : Skipped, "nothing was judged",
       fmt::format("{} kernels, {} accesses", summary.tally.kernels, summary.tally.accesses)}};
  for (const SummaryFinding &finding : summary.findings) {
    const std::string excuse = gate.excuseFor(finding);
    const bool fixed = finding.retry.state == FindingState::Fixed;
    cases.push_back({fmt::format("addrfuzz.{}.{}", nameOf(finding.verdict), nameOf(finding.family)),
                     fmt::format("{} [{}]", finding.title, finding.id),
                     excuse.empty() ? Failed : (fixed ? Passed : Skipped),
                     excuse.empty() ? finding.title : excuse,
                     fmt::format("{}\ncase: findings/{}/{}", finding.description, finding.id,
                                 finding_file::testCase)});
  }
  return printJunit("addrfuzz", cases, summary.seconds);
}

Baseline baselineOf(const Summary &summary, const Gate &gate) {
  std::map<std::string, KnownBug> bugs;
  // A short run misses rare bugs, so only one that was seen fixed leaves the list.
  for (const KnownBug &bug : gate.baseline.bugs)
    bugs[bug.cause] = bug;
  for (const SummaryFinding &finding : summary.findings)
    if (!finding.counts())
      bugs.erase(finding.cause);
    else if (!finding.cause.empty())
      bugs.try_emplace(finding.cause, finding.cause, finding.title, finding.upstream);
  Baseline baseline;
  for (const auto &[cause, bug] : bugs)
    baseline.bugs.push_back(bug);
  return baseline;
}

} // namespace

bool Gate::lists(const SummaryFinding &finding) const {
  return !finding.cause.empty() && baseline.find(finding.cause) != nullptr;
}

std::string Gate::excuseFor(const SummaryFinding &finding) const {
  if (!finding.counts())
    return finding.retry.state == FindingState::Fixed ? "fixed" : "refuted on a GPU";
  if (lists(finding))
    return "in the baseline";
  if (regressionsOnly && !finding.regression)
    return "not a regression";
  if (std::ranges::count(failOn, finding.verdict) == 0)
    return "not in --fail-on";
  return {};
}

std::vector<KnownBug> Gate::goneFrom(const Summary &summary) const {
  std::vector<std::string> causes;
  for (const SummaryFinding &finding : summary.findings)
    if (finding.counts())
      causes.push_back(finding.cause);
  return baseline.missingFrom(causes);
}

Summary publish(const CampaignStore &store, const Gate &gate) {
  Summary summary = refreshSummary(store);
  std::vector<SummaryFinding> failing, others;
  for (SummaryFinding &finding : summary.findings)
    (gate.fails(finding) ? failing : others).push_back(std::move(finding));
  std::ranges::move(others, std::back_inserter(failing));
  summary.findings = std::move(failing);
  writeFileAtomically(store.folder() / "junit.xml", junitOf(summary, gate));
  writeFileAtomically(store.folder() / "baseline.json", printBaseline(baselineOf(summary, gate)));
  return summary;
}

} // namespace addrfuzz
