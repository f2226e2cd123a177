// Turns what `check` and triage say into a finding's record and files.
#pragma once

#include "fuzz/campaign/store.h"
#include "triage/reach.h"

namespace addrfuzz {

struct Evidence {
  FindingRecord record;
  FindingFiles files;
};

/// Of each thing that is wrong; none unless the result is a finding.
std::vector<std::string> signaturesOf(const KernelResult &result);

/// `result` is what `llc` made of `testCase`. Compiles it once more, for the listing. The record's
/// times are left to the caller.
Evidence gatherEvidence(const Case &testCase, const KernelResult &result, std::string signature,
                        const Llc &llc);
Evidence gatherEvidence(const Finding &finding, const Reach &reach, std::string signature,
                        const Llc &llc);

} // namespace addrfuzz
