// What the runtime puts in memory for a kernel: its arguments, the hidden ones, and two packets.
#pragma once

#include "oracle/dispatch.h"

namespace addrfuzz {

/// The bytes of the kernarg segment that may be read.
uint64_t kernargBytes(const Signature &signature);

void writeRuntimeMemory(const Dispatch &dispatch, const Signature &signature, const Target &target,
                        Memory &memory);

} // namespace addrfuzz
