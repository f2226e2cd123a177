// Where both sides have a record, the later one wins, and its text breaks a tie. That is a total
// order, which is what makes merging commutative and idempotent.
#include "fuzz/campaign/merge.h"

#include "fuzz/campaign/corpus.h"
#include "fuzz/campaign/folders.h"
#include "fuzz/campaign/record_json.h"
#include "support/files.h"

#include <algorithm>

namespace addrfuzz {
namespace {

auto rankOf(const RunRecord &run) { return std::tuple(run.seconds, printRecord(run)); }
auto rankOf(const Retry &retry) { return std::tuple(retry.time, printRecord(retry)); }
auto rankOf(const GpuResult &result) { return std::tuple(result.time, printRecord(result)); }
/// Two campaigns that hit the very same case keep the triaged record, and else the first.
auto rankOf(const FindingRecord &finding) {
  return std::tuple(!finding.cause.empty(), -finding.time, printRecord(finding));
}

void mergeRuns(const CampaignStore &into, const CampaignStore &source,
               std::map<std::string, RunRecord> &ours) {
  for (const RunRecord &run : source.runs()) {
    const auto [known, isNew] = ours.try_emplace(run.id, run);
    if (isNew || rankOf(run) > rankOf(known->second))
      into.saveRun(known->second = run);
  }
}

void mergeFinding(const CampaignStore &into, const CampaignStore &source,
                  const StoredFinding &theirs) {
  std::optional<StoredFinding> ours = into.finding(theirs.id);
  if (!ours) {
    into.addFinding(theirs, source.filesOf(theirs.id));
    ours.emplace();
  } else if (rankOf(theirs) > rankOf(*ours)) {
    into.replaceFinding(theirs, source.filesOf(theirs.id));
  }
  if (rankOf(theirs.retry) > rankOf(ours->retry))
    into.recordRetry(theirs.id, theirs.retry);
  for (const GpuResult &result : theirs.gpuResults)
    if (std::ranges::none_of(ours->gpuResults, [&](const GpuResult &own) {
          return own.host == result.host && own.device == result.device &&
                 rankOf(own) >= rankOf(result);
        }))
      into.recordGpuResult(theirs.id, result);
}

void mergeCorpus(const CampaignStore &into, const CampaignStore &source, uint64_t limit) {
  const std::vector<std::string> ours = namesIn(into.corpusFolder());
  std::vector<std::string> all = namesIn(source.corpusFolder());
  all.insert(all.end(), ours.begin(), ours.end());
  createFolder(into.corpusFolder());
  for (const std::string &name : survivorsOf(std::move(all), limit))
    if (!std::ranges::binary_search(ours, name))
      writeFileAtomically(into.corpusFolder() / name, readFile(source.corpusFolder() / name));
}

} // namespace

void mergeCampaigns(const CampaignStore &into, std::span<const CampaignStore> sources,
                    uint64_t corpusLimit) {
  std::map<std::string, RunRecord> runs;
  for (const RunRecord &run : into.runs())
    runs[run.id] = run;
  for (const CampaignStore &source : sources) {
    for (const StoredFinding &finding : source.findings())
      mergeFinding(into, source, finding);
    mergeRuns(into, source, runs);
    mergeCorpus(into, source, corpusLimit);
  }
  pruneCorpus(into, corpusLimit);
}

} // namespace addrfuzz
