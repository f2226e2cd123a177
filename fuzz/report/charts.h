// The report's pictures. They are plain markup, so they show without scripts.
#pragma once

#include "fuzz/campaign/summary.h"
#include "fuzz/report/html.h"

namespace addrfuzz {

/// Findings, coverage and speed over time.
Html timeCharts(const Summary &summary);
/// Addressing modes by generation.
Html heatMap(const Tally &tally);
Html timeSplitBar(const Tally &tally);

} // namespace addrfuzz
