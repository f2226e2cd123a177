#include "oracle/lane_permutations.h"

namespace addrfuzz {
namespace {

/// Within aligned runs of `lanes`, each lane reads the position that `selectors` has for it.
Value selectWithin(unsigned lanes, unsigned bitsEach, const Value &selectors, const Value &lane) {
  const Value position = zext((lane & (lanes - 1)) * bitsEach, selectors.width());
  return (lane & -lanes) | (zext(lshr(selectors, position), 32) & (lanes - 1));
}

} // namespace

std::optional<LaneSource> dppSource(unsigned control, const Value &lane, unsigned waveSize) {
  const unsigned amount = control & 15;
  const Value row = lane & ~15U, column = lane & 15, always = bit(true);
  if (control <= 0xff)
    return LaneSource{selectWithin(4, 2, u32(control), lane), always};
  switch (control & ~15U) {
  case 0x100: return LaneSource{lane + amount, ult(column + amount, 16)};
  case 0x110: return LaneSource{lane - amount, uge(column, amount)};
  case 0x120: return LaneSource{row | ((column - amount) & 15), always};
  case 0x150: return LaneSource{row | amount, always};
  case 0x160: return LaneSource{lane ^ amount, always};
  default: break;
  }
  switch (control) {
  case 0x130: return LaneSource{lane + 1, ult(lane + 1, waveSize)};
  case 0x134: return LaneSource{(lane + 1) & (waveSize - 1), always};
  case 0x138: return LaneSource{lane - 1, ne(lane, 0)};
  case 0x13c: return LaneSource{(lane - 1) & (waveSize - 1), always};
  case 0x140: return LaneSource{lane ^ 15, always};
  case 0x141: return LaneSource{lane ^ 7, always};
  case 0x142: return LaneSource{row - 1, uge(lane, 16)};
  case 0x143: return LaneSource{u32(31), uge(lane, 32)};
  default: return std::nullopt;
  }
}

Value dppEnables(unsigned rowMask, unsigned bankMask, const Value &lane) {
  return trunc(lshr(u32(rowMask), lshr(lane, 4)) & lshr(u32(bankMask), lshr(lane, 2) & 3), 1);
}

Value dpp8Source(unsigned selectors, const Value &lane) {
  return selectWithin(8, 3, u32(selectors), lane);
}

std::optional<Value> swizzleSource(unsigned pattern, const Value &lane) {
  const unsigned low = pattern & 31, middle = pattern >> 5 & 31, high = pattern >> 10 & 31;
  if (pattern >= 0xe000)
    return std::nullopt;
  if (pattern >= 0xc000) {
    const Value rotated = (high & 1) != 0 ? lane - middle : lane + middle;
    return (lane & (32 | low)) | (rotated & (31 & ~low));
  }
  if (pattern >= 0x8000)
    return selectWithin(4, 2, u32(pattern), lane);
  return ((lane & (32 | low)) | middle) ^ high;
}

Value permlane16Source(const Value &selectors, bool crossesRows, const Value &lane) {
  return selectWithin(16, 4, selectors, lane) ^ (crossesRows ? 16 : 0);
}

Value countLanesBelow(const Value &mask, unsigned firstLane, const Value &lane) {
  if (mask.is(UINT32_MAX))
    return umin(umax(lane, firstLane) - firstLane, 32);
  return countOnes(mask & extract(shl(u64(1), zext(lane, 64)) - 1, firstLane, 32));
}

} // namespace addrfuzz
