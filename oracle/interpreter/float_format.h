// Numbers in the float formats of the IR.
#pragma once

#include "value/floats.h"

namespace addrfuzz::interpreter {

struct FloatFormat {
  uint8_t width = 0;
  bool brain = false;

  double decode(uint64_t bits) const {
    return brain ? decodeFloat(32, bits << 16) : decodeFloat(width, bits);
  }
  /// Within one unit in the last place.
  uint64_t encode(double number) const {
    return brain ? encodeFloat(32, number) >> 16 : encodeFloat(width, number);
  }
  double leastNormal() const {
    return width == 64 ? 0x1p-1022 : width == 32 || brain ? 0x1p-126 : 0x1p-14;
  }
  /// A unit in the last place of 1.
  double epsilon() const {
    return width == 64 ? 0x1p-52 : width == 32 ? 0x1p-23 : brain ? 0x1p-7 : 0x1p-10;
  }
  bool operator==(const FloatFormat &) const = default;
};

} // namespace addrfuzz::interpreter
