// The parts of the benchmark. Each prints Markdown.
#pragma once

#include "compiler/llc.h"
#include "fuzz/campaign/summary.h"
#include "oracle/case.h"

#include <functional>

namespace addrfuzz {

struct SoughtBug {
  std::string name;
  Case sample;                    ///< With the settings of its header.
  std::shared_ptr<const Llc> llc; ///< The newest that is given and has the bug; null if none is.
  std::string signature, cause;
  bool isCrash = false;
};

struct Bench {
  std::vector<SoughtBug> bugs;
  std::shared_ptr<const Llc> newest;
  uint64_t seed = 0;
  unsigned jobs = 1;
  double limitSeconds = 0, rateSeconds = 0;
  std::vector<std::string> campaignFlags;
  std::filesystem::path folder; ///< For the campaigns.
};

/// Runs or resumes `addrfuzz fuzz`, and gives the CPU seconds that it and its llc processes took.
/// It is stopped early once `isDone`, which is asked each second, says so.
double runCampaign(const Bench &bench, const std::filesystem::path &folder, const Llc &llc,
                   double seconds, std::vector<std::string> flags,
                   const std::function<bool()> &isDone = {});

void measureRediscovery(const Bench &bench);
void measureRates(const Bench &bench);
void measureProofs(const Bench &bench);
void measureStress(const Bench &bench);

} // namespace addrfuzz
