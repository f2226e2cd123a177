// `addrfuzz report`: writes a campaign's static site.
#include "cli/campaign_output.h"
#include "fuzz/report/site.h"

#include <fmt/core.h>

namespace addrfuzz {
namespace {

class Report final : public Command {
public:
  std::vector<Flag> flags() override {
    return gateFlags_.add({{"DIR", &folder_, "DIR", "The campaign (default: addrfuzz-out)"}});
  }

  int run() override {
    const Gate gate = gateFlags_.gate();
    const CampaignStore store = CampaignStore::open(folder_);
    // Without the flags, junit.xml and baseline.json stay as the command that had them left them.
    const Summary summary = gateFlags_.wereGiven() ? publish(store, gate) : refreshSummary(store);
    fmt::print("Wrote {}: {}.\n", writeSite(store, summary, gate).string(),
               describeFindings(summary, gate));
    return gateFlags_.wereGiven() && anyFails(summary, gate) ? exitFinding : exitOk;
  }

private:
  GateFlags gateFlags_;
  std::string folder_{defaultCampaignFolder};
};

const Registration<Report> registration("report", "Write a campaign's report as a static site");

} // namespace
} // namespace addrfuzz
