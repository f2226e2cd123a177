// A stable mixing function. Stored launches depend on its results, so it must never change.
#pragma once

#include <cstdint>

namespace addrfuzz {

/// The SplitMix64 finaliser.
constexpr uint64_t mixBits(uint64_t bits) {
  bits += 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

} // namespace addrfuzz
