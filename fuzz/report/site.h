// A campaign as a static site that needs no server and no network.
#pragma once

#include "fuzz/campaign/gate.h"

namespace addrfuzz {

/// Writes the campaign's report/ folder, which can be published on its own. Gives its index page.
std::filesystem::path writeSite(const CampaignStore &store, const Summary &summary,
                                const Gate &gate);

} // namespace addrfuzz
