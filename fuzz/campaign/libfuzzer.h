// Runs the reference selector's libFuzzer target in a process of its own, to grow the corpus.
#pragma once

#include "fuzz/campaign/corpus.h"

namespace addrfuzz {

/// Empty if the target was not built.
std::filesystem::path libFuzzerProgram();

/// One run of about `seconds`, in `scratch`, which it creates and removes. Gives the number of
/// inputs that made the target fail; a few of them are kept in the campaign's reference-failures/.
uint64_t runLibFuzzer(const CampaignStore &store, Corpus &corpus,
                      const std::filesystem::path &scratch, unsigned seconds, uint64_t seed);

} // namespace addrfuzz
