#include "fuzz/campaign/summary.h"

#include "support/files.h"
#include "support/markup.h"
#include "triage/baseline.h"

#include <fmt/core.h>
#include <llvm/Support/JSON.h>

#include <algorithm>

namespace addrfuzz {
namespace {

namespace json = llvm::json;

void absorb(SummaryFinding &group, const StoredFinding &member, const Tally &tally) {
  if (member.id != group.id) {
    group.duplicates.push_back(member.id);
    group.gpuResults.insert(group.gpuResults.end(), member.gpuResults.begin(),
                            member.gpuResults.end());
    group.time = std::min(group.time, member.time);
    group.firstSeenSeconds = std::min(group.firstSeenSeconds, member.firstSeenSeconds);
  }
  if (const auto hits = tally.hits.find(member.id); hits != tally.hits.end())
    for (const auto &[place, count] : hits->second)
      group.sightings[place] += count;
}

void writeCounts(json::OStream &out, llvm::StringRef name, const Counts &counts) {
  out.attributeObject(name, [&] {
    for (const auto &[key, count] : counts)
      out.attribute(key, count);
  });
}

void writeSeconds(json::OStream &out, llvm::StringRef name, double seconds) {
  out.attributeBegin(name);
  out.rawValue(fmt::format("{:.3f}", seconds));
  out.attributeEnd();
}

void writeFinding(json::OStream &out, const SummaryFinding &finding) {
  const auto text = [&](llvm::StringRef name, std::string_view value) {
    out.attribute(name, value.empty() ? json::Value(nullptr) : json::Value(validUtf8(value)));
  };
  text("id", finding.id);
  text("verdict", nameOf(finding.verdict));
  text("family", nameOf(finding.family));
  text("llc", finding.llc);
  text("mcpu", finding.mcpu);
  text("isel", finding.isel);
  text("case", fmt::format("findings/{}/{}", finding.id, finding_file::testCase));
  writeSeconds(out, "first_seen_seconds", finding.firstSeenSeconds);
  out.attribute("hits", finding.hits);
  text("title", finding.title);
  text("signature", finding.signature);
  text("cause", finding.cause);
  text("pass", finding.pass);
  text("rule", finding.rule);
  text("state", nameOf(finding.retry.state));
  text("gpu", finding.gpuVerdict() ? nameOf(*finding.gpuVerdict()) : "");
  text("known_as", finding.knownAs);
  text("upstream", finding.upstream);
  out.attribute("regression", finding.regression);
  out.attribute("duplicates", json::Array(finding.duplicates));
  writeCounts(out, "sightings", finding.sightings);
}

} // namespace

bool SummaryFinding::counts() const {
  return retry.state != FindingState::Fixed && gpuVerdict() != GpuVerdict::Refuted;
}

std::vector<SummaryFinding> foldFindings(std::vector<StoredFinding> findings, const Tally &tally) {
  const auto isFixed = [](const StoredFinding &finding) {
    return finding.retry.state == FindingState::Fixed;
  };
  // The first of each group stands for it: a triaged one, that still fails, and else the oldest.
  std::ranges::sort(findings, {}, [&](const StoredFinding &finding) {
    return std::tuple(finding.cause.empty(), isFixed(finding), finding.time,
                      std::string_view(finding.id));
  });

  std::vector<SummaryFinding> groups;
  std::map<std::pair<bool, std::string_view>, size_t> byCause;
  std::map<std::tuple<bool, bool, std::string_view>, size_t> bySignature;
  for (const StoredFinding &finding : findings) {
    // Until it is triaged, a finding goes with others that look the same.
    const std::tuple look(finding.regression, isFixed(finding),
                          std::string_view(finding.signature));
    const size_t group =
        finding.cause.empty()
            ? bySignature.try_emplace(look, groups.size()).first->second
            : byCause.try_emplace({finding.regression, finding.cause}, groups.size()).first->second;
    bySignature.try_emplace(look, group);
    if (group == groups.size())
      groups.push_back({finding});
    absorb(groups[group], finding, tally);
  }

  for (SummaryFinding &group : groups) {
    // A run that is killed loses its last few seconds of counts, but it did hit each finding.
    if (group.sightings.empty())
      group.sightings[sightingOf(group.mcpu, group.isel, group.llc)] = 1;
    group.hits = totalOf(group.sightings);
    if (const KnownBug *known =
            group.cause.empty() ? nullptr : knownBugs().find(group.cause, group.version)) {
      group.knownAs = known->title;
      group.upstream = known->link;
    }
  }
  std::ranges::sort(groups, {}, [](const SummaryFinding &group) {
    return std::tuple(!group.counts(), !group.knownAs.empty(), -static_cast<int>(group.verdict),
                      group.cause.empty(), -group.time, std::string_view(group.id));
  });
  return groups;
}

Summary summarise(const CampaignStore &store) {
  Summary summary{.runs = store.runs()};
  for (const RunRecord &run : summary.runs) {
    summary.seconds += run.seconds;
    summary.tally += run.tally;
  }
  summary.findings = foldFindings(store.findings(), summary.tally);
  return summary;
}

std::string printSummaryJson(const Summary &summary) {
  const Tally &tally = summary.tally;
  Counts verdicts = tally.verdicts;
  for (const std::string_view name : verdictNames)
    verdicts.try_emplace(std::string(name), 0);

  std::string text;
  llvm::raw_string_ostream stream(text);
  json::OStream out(stream, /*IndentSize=*/2);
  out.object([&] {
    out.attribute("format_version", campaignFormatVersion);
    writeSeconds(out, "seconds", summary.seconds);
    out.attribute("runs", summary.runs.size());
    out.attribute("kernels", tally.kernels);
    out.attribute("accesses", tally.accesses);
    out.attribute("launches", tally.launches);
    writeCounts(out, "verdicts", verdicts);
    out.attributeObject("time_split", [&] {
      for (const std::string_view name : activityNames)
        writeSeconds(out, name, static_cast<double>(countOf(tally.microseconds, name)) / 1e6);
    });
    writeCounts(out, "events", tally.events);
    writeCounts(out, "inconclusive_reasons", tally.inconclusiveReasons);
    out.attributeArray("findings", [&] {
      for (const SummaryFinding &finding : summary.findings)
        out.object([&] { writeFinding(out, finding); });
    });
  });
  return text + '\n';
}

Summary refreshSummary(const CampaignStore &store) {
  Summary summary = summarise(store);
  writeFileAtomically(store.folder() / "summary.json", printSummaryJson(summary));
  return summary;
}

} // namespace addrfuzz
