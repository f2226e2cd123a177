// Compiles one batch, judges every launch of every kernel, and hands the hits to the ledger.
#pragma once

#include "fuzz/campaign/ledger.h"
#include "fuzz/campaign/planner.h"

namespace addrfuzz {

/// The name under which Tally::events counts a change from the base compiler.
std::string eventOf(Change change);

/// One outcome for each kernel. What it counts and the time that it takes are added to `tally`.
std::vector<Outcome> runBatch(const Batch &batch, const FuzzOptions &options, Ledger &ledger,
                              Progress &progress, Tally &tally);

} // namespace addrfuzz
