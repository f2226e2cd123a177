// Finds the pass that is at fault, as far as that can be shown from outside llc.
#pragma once

#include "triage/finding.h"
#include "triage/retry.h"

namespace addrfuzz {

/// `failing` has its settings and, unless it crashes, the launch that fails. Runs llc about ten
/// times.
Blame blame(const Case &failing, const Suspect &suspect, const Llc &llc);

} // namespace addrfuzz
