// `for (unsigned lane : lanesOf(condition))` visits the lanes in which a concrete condition holds.
#pragma once

#include "value/value.h"

#include <bit>

namespace addrfuzz {

struct LaneRange {
  uint64_t remaining;

  LaneRange begin() const { return *this; }
  static LaneRange end() { return {0}; }
  unsigned operator*() const { return std::countr_zero(remaining); }
  void operator++() { remaining &= remaining - 1; }
  bool operator==(const LaneRange &) const = default;
};

inline LaneRange lanesOf(const Value &condition) { return {condition.mask()}; }

/// Each lane's own number, 32 bits wide.
inline Value laneNumbers() {
  LaneArray numbers;
  for (unsigned lane = 0; lane < maxLanes; ++lane)
    numbers[lane] = lane;
  return Value::ofLanes(32, numbers);
}

} // namespace addrfuzz
