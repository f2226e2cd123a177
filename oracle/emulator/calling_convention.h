// Puts in a wave's registers what its entry expects, and takes out what it returns.
#pragma once

#include "oracle/emulator/entry.h"
#include "oracle/emulator/wave.h"

namespace addrfuzz::emulator {

/// A function has finished when it jumps here.
inline constexpr uint64_t returnAddress = platform::codeObject - 0x1000;

/// Both throw Unmodelled.
void startWave(Wave &wave, const Entry &entry, const Signature &signature);
std::vector<Value> returnedValues(Wave &wave, const Signature &signature);

} // namespace addrfuzz::emulator
