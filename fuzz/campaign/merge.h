// Joins campaigns. The result depends neither on their order nor on how often each is merged.
#pragma once

#include "fuzz/campaign/store.h"

#include <span>

namespace addrfuzz {

/// Only reads `sources`, among which `into` may be.
void mergeCampaigns(const CampaignStore &into, std::span<const CampaignStore> sources,
                    uint64_t corpusLimit);

} // namespace addrfuzz
