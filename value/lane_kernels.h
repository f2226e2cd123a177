// The primitive operations on concrete values that differ between lanes.
#pragma once

#include "value/operation.h"

namespace addrfuzz {

class LaneKernels {
public:
  static Value binary(Op op, const Value &left, const Value &right);
  static Value select(uint64_t mask, const Value &ifTrue, const Value &ifFalse);
  static Value extract(const Value &value, unsigned lowBit, unsigned width);
  static Value concat(const Value &high, const Value &low);
  static Value signExtended(const Value &value, unsigned width);
  static Value fromArray(unsigned width, const LaneArray &lanes);

private:
  friend class Value;
  struct Pool;

  static Pool &pool();
  static Value allocate(unsigned width);
  /// The lanes of `value`, written to `spare` if it does not hold them as an array.
  static const uint64_t *lanesOf(const Value &value, LaneArray &spare);
};

} // namespace addrfuzz
