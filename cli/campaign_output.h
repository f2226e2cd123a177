// How `fuzz`, `merge` and `report` end: the flags that say what fails, and what they print.
#pragma once

#include "cli/command.h"
#include "fuzz/campaign/gate.h"

namespace addrfuzz {

inline constexpr std::string_view defaultCampaignFolder = "addrfuzz-out";

class GateFlags {
public:
  /// `own`, then --baseline and --fail-on.
  std::vector<Flag> add(std::vector<Flag> own);
  bool hasBaseline() const { return !baseline_.empty(); }
  bool wereGiven() const { return hasBaseline() || !failOn_.empty(); }
  /// Throws InputError.
  Gate gate() const;

private:
  std::string baseline_;
  std::vector<std::string> failOn_;
};

Flag corpusLimitFlag(uint64_t &limit);

/// The findings, in the order of `summary`; the first few that fail are shown in full.
void printFindings(const CampaignStore &store, const Summary &summary, const Gate &gate);
/// "12 findings: 3 new, 8 known, 1 fixed"
std::string describeFindings(const Summary &summary, const Gate &gate);
bool anyFails(const Summary &summary, const Gate &gate);

} // namespace addrfuzz
