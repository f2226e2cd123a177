// What tells one bug from another, once a case is reduced and a pass is blamed.
#pragma once

#include "triage/finding.h"
#include "triage/retry.h"

namespace addrfuzz {

/// Sets the finding's family, cause, id and title from its other fields.
void nameCause(Finding &finding, const Suspect &suspect, const Llc &llc);

} // namespace addrfuzz
