// What a kernel does with each of its values. That tells which inputs are pointers, descriptors,
// floats or indices, and which constants matter.
#pragma once

#include "oracle/interpreter/program.h"

namespace addrfuzz::search {

enum Use : uint16_t {
  Steers = 1 << 0, ///< An address, a branch or a divisor is computed from it.
  // For the rest, its own bits are the low bits of that thing.
  AsAddress = 1 << 1,
  AsDescriptorHigh = 1 << 2,
  AsStructuredBuffer = 1 << 3,
  AsHalf = 1 << 4,
  AsBFloat = 1 << 5,
  AsFloat = 1 << 6,
  AsDouble = 1 << 7,
  Decides = 1 << 8, ///< A select compares it.
};

class Uses {
public:
  explicit Uses(const interpreter::Program &program);

  uint16_t of(size_t function, interpreter::Slot slot) const {
    return marks_[firstNode_[function] + slot.index];
  }
  /// The numbers that steer, sign-extended, and the sizes of elements and objects.
  const std::vector<int64_t> &constants() const { return constants_; }
  /// How many axes of the grid the kernel may look at.
  unsigned dimensions() const { return dimensions_; }
  bool hasBarriers() const { return hasBarriers_; }

private:
  friend class UseFinder;

  std::vector<uint32_t> firstNode_; ///< For each function.
  std::vector<uint16_t> marks_;
  std::vector<int64_t> constants_;
  unsigned dimensions_ = 1;
  bool hasBarriers_ = false;
};

} // namespace addrfuzz::search
