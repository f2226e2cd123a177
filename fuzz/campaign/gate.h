// Which findings fail a CI job, and the files that tell CI so.
#pragma once

#include "fuzz/campaign/summary.h"
#include "triage/baseline.h"

namespace addrfuzz {

struct Gate {
  Baseline baseline;
  std::vector<Verdict> failOn = {Verdict::Miscompile, Verdict::Crash, Verdict::Hazard,
                                 Verdict::Disputed};
  bool regressionsOnly = false;

  bool lists(const SummaryFinding &finding) const;
  /// A few words on why the finding does not fail the job; empty if it does.
  std::string excuseFor(const SummaryFinding &finding) const;
  bool fails(const SummaryFinding &finding) const { return excuseFor(finding).empty(); }
  /// What the baseline lists and the campaign has not seen, or has seen fixed.
  std::vector<KnownBug> goneFrom(const Summary &summary) const;
};

/// Writes summary.json, junit.xml, and baseline.json, which lists every cause that counts or that
/// the gate's baseline lists. The findings that fail come first in the result.
Summary publish(const CampaignStore &store, const Gate &gate);

} // namespace addrfuzz
