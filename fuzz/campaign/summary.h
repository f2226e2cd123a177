// A campaign as users see it: all runs added up, and one finding for each cause.
#pragma once

#include "fuzz/campaign/store.h"

namespace addrfuzz {

/// The stored finding that stands for its cause, with what is known of the others added.
struct SummaryFinding : StoredFinding {
  std::vector<std::string> duplicates; ///< The ids of the others.
  Counts sightings;                    ///< Hits, by `sightingOf`.
  uint64_t hits = 0;
  std::string knownAs, upstream; ///< The known bug that it matches, and that bug's link.

  /// Neither fixed nor refuted by a GPU.
  bool counts() const;
};

struct Summary {
  double seconds = 0;
  Tally tally;
  std::vector<RunRecord> runs;
  /// New ones, then known bugs, then those that no longer count; in each part the gravest
  /// first, and of those the triaged and the latest.
  std::vector<SummaryFinding> findings;
};

/// The result does not depend on the order of `findings`.
std::vector<SummaryFinding> foldFindings(std::vector<StoredFinding> findings, const Tally &tally);
Summary summarise(const CampaignStore &store);

std::string printSummaryJson(const Summary &summary);
/// Brings summary.json up to date.
Summary refreshSummary(const CampaignStore &store);

} // namespace addrfuzz
