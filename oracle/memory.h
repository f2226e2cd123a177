// Byte-addressed memory over values. Addresses are 64 bits wide.
#pragma once

#include "value/value.h"

namespace addrfuzz {

class Memory {
public:
  virtual ~Memory() = default;

  /// 1 to 8 little-endian bytes, at any alignment. Lanes that are not active get anything.
  virtual Value load(const Value &address, unsigned bytes, const Value &active) const = 0;
  /// `data` is a whole number of bytes wide. Where lanes collide the highest wins.
  virtual void store(const Value &address, const Value &data, const Value &active) = 0;
};

} // namespace addrfuzz
