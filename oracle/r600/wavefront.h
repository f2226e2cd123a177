// One wavefront running an R600 program.
#pragma once

#include "oracle/r600/program.h"

namespace addrfuzz::r600 {

/// Adds what it does to `observation`, whose memory it uses, and sets `unmodelled` there if it
/// must.
void runWavefront(std::span<const Step> program, const Target &target, const Dispatch &dispatch,
                  const RunOptions &options, unsigned group, unsigned wave,
                  Observation &observation);

} // namespace addrfuzz::r600
