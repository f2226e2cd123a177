// Makes a failing case small, keeping its launch valid and its failure the same.
#pragma once

#include "triage/retry.h"

namespace addrfuzz {

/// `failing` has its settings and, unless it crashes, the one launch that fails. The result fails
/// too, and is printed for this llc's release.
Case reduce(const Case &failing, const Suspect &suspect, const Llc &llc, Budget &budget);

} // namespace addrfuzz
