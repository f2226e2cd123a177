// The limits of LDS, for DS instructions and for the others that reach it.
#pragma once

#include "oracle/emulator/data_path.h"

namespace addrfuzz::emulator {

/// `offset` is 32 bits wide. `bytes` is 0 for the instructions whose M0 is an address, not a limit.
Place ldsPlace(Wave &wave, Family family, const Value &offset, const Value &active, unsigned bytes);

/// Where a buffer, global or scratch load with the LDS bit stores its data.
Place loadToLdsPlace(Wave &wave, Family family, int64_t immediate, unsigned bytes);
/// Where the LDS side of a copy between memory and LDS starts.
Value ldsOffsetOfCopy(Wave &wave, const Value &base, int64_t immediate);

} // namespace addrfuzz::emulator
