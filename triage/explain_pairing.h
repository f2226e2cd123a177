// Finds the instruction that serves each access of the IR, from what both did on the same launches.
#pragma once

#include "oracle/judge.h"

namespace addrfuzz {

/// For each of `kernel.accesses()`, the instruction that touches its first byte. Nothing if no
/// trial reaches the access, or if the code does without it.
std::vector<std::optional<MachineEvent>>
pairAccesses(const Kernel &kernel, std::span<const Trial> trials, const MachineCode &code);

} // namespace addrfuzz
