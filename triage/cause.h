// What tells one bug from another, once a case is reduced and a pass is blamed.
#pragma once

#include "triage/finding.h"

namespace addrfuzz {

/// Sets the finding's family, cause, id and title from its other fields.
void nameCause(Finding &finding);

} // namespace addrfuzz
