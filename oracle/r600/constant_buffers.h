// Where R600's constant buffers lie for both sides of the oracle: one after another, above the rest
// of the runtime's memory. They hold a function of the address. Buffer 0 is the kernarg instead.
#pragma once

#include <cstdint>

namespace addrfuzz::platform {

inline constexpr uint64_t constantBuffers = 0x6f40'0000'0000, constantBufferBytes = 1 << 16;
inline constexpr unsigned constantBufferCount = 16;

} // namespace addrfuzz::platform
