// The fields of a buffer resource (V#), which buffer instructions and the IR's buffer accesses
// share.
#pragma once

#include "isa/target.h"
#include "value/value.h"

namespace addrfuzz {

/// Numbers are 64 bits wide.
struct BufferDescriptor {
  static BufferDescriptor decode(const Target &target, const Value &low, const Value &high);
  /// The halves of a plain one, checked by bytes if `stride` is 0 and else by records.
  static std::array<uint64_t, 2> encode(const Target &target, uint64_t base, uint64_t stride,
                                        uint64_t records);
  /// The one that the runtime gives a kernel for its scratch.
  static std::array<uint32_t, 4> forScratch(const Target &target, uint64_t base);

  Value base, stride, records;
  Value strideScale;
  Value swizzled, addsLane, isBuffer, hasFormat; ///< Conditions.
  Value elementBytes, indexStride;
  Value rangeMode; ///< OOB_SELECT, from gfx10 on.
};

} // namespace addrfuzz
