// A campaign over time. The clock runs while any run does: nights between runs are cut out, and
// runs at the same time lie on top of each other.
#pragma once

#include "fuzz/campaign/summary.h"

namespace addrfuzz {

/// Each series has one value for each of the equal steps into which `seconds` is cut.
struct Timeline {
  double seconds = 0;
  std::vector<double> findings, modes; ///< How many were known at the step's end.
  std::vector<double> accessesPerSecond;
};

Timeline timelineOf(const Summary &summary, size_t steps);

} // namespace addrfuzz
