// Buffer descriptors as the IR sees them: the fields that give an access its meaning.
#pragma once

#include "isa/target.h"
#include "value/value.h"

namespace addrfuzz::interpreter {

struct Descriptor {
  Value base, stride, records; ///< 64 bits wide.
  Value rangeMode;             ///< OOB_SELECT, 2 bits wide; 0 before gfx10.
  /// A bound buffer with no swizzle, no lane in its index and no scaled stride.
  Value plain;
};

Descriptor decodeDescriptor(const Target &target, const Value &low, const Value &high);

/// The two halves of a plain descriptor, checked by bytes if `stride` is 0 and else by records.
std::array<uint64_t, 2> encodeDescriptor(const Target &target, uint64_t base, uint64_t stride,
                                         uint64_t records);

} // namespace addrfuzz::interpreter
