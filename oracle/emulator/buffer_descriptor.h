// The fields of a buffer resource (V#), which scalar and vector buffer instructions share.
#pragma once

#include "oracle/emulator/wave.h"

namespace addrfuzz::emulator {

/// Numbers are 64 bits wide.
struct BufferDescriptor {
  static BufferDescriptor read(Wave &wave, const Operand &registers);
  /// The one that the runtime gives a kernel for its scratch.
  static std::array<uint32_t, 4> forScratch(const Target &target, uint64_t base);

  Value base, stride, records;
  Value strideScale;
  Value swizzled, addsLane, isBuffer, hasFormat; ///< Conditions.
  Value elementBytes, indexStride;
  Value rangeMode; ///< OOB_SELECT, from gfx10 on.
};

} // namespace addrfuzz::emulator
