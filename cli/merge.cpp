// `addrfuzz merge`: joins campaigns.
#include "fuzz/campaign/merge.h"

#include "cli/campaign_output.h"
#include "cli/shared_flags.h"
#include "fuzz/campaign/corpus.h"
#include "fuzz/campaign/wording.h"

#include <fmt/core.h>

namespace addrfuzz {
namespace {

class Merge final : public Command {
public:
  std::vector<Flag> flags() override {
    return shared_.add(
        gateFlags_.add({{"DIR", &sources_, "DIR", "The campaigns to read", true},
                        {"--out", &out_, "DIR", "The campaign to create or add to", true},
                        corpusLimitFlag(corpusLimit_)}),
        {SharedFlags::Json});
  }

  int run() override {
    const Gate gate = gateFlags_.gate();
    std::vector<CampaignStore> sources;
    sources.reserve(sources_.size());
    for (const std::string &source : sources_)
      sources.push_back(CampaignStore::open(source));
    const CampaignStore store = CampaignStore::openOrCreate(out_);
    mergeCampaigns(store, sources, corpusLimit_);
    const Summary summary = publish(store, gate);
    if (shared_.json())
      fmt::print("{}", printSummaryJson(summary));
    else
      fmt::print("{} holds {} and {}.\n", out_, counted(summary.runs.size(), "run"),
                 describeFindings(summary, gate));
    return gateFlags_.wereGiven() && anyFails(summary, gate) ? exitFinding : exitOk;
  }

private:
  SharedFlags shared_;
  GateFlags gateFlags_;
  std::vector<std::string> sources_;
  std::string out_;
  uint64_t corpusLimit_ = defaultCorpusLimit;
};

const Registration<Merge> registration("merge", "Join campaigns");

} // namespace
} // namespace addrfuzz
