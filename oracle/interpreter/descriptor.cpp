#include "oracle/interpreter/descriptor.h"

namespace addrfuzz::interpreter {

Descriptor decodeDescriptor(const Target &target, const Value &low, const Value &high) {
  const auto field = [&](unsigned top, unsigned bottom) {
    return extract(bottom < 64 ? low : high, bottom % 64, top - bottom + 1);
  };
  const auto clear = [&](unsigned top, unsigned bottom) { return eq(field(top, bottom), 0); };
  const Generation generation = target.generation;
  if (generation == Generation::Gfx1250)
    return {zext(field(56, 0), 64), zext(field(121, 108), 64),
            zext(concat(field(101, 64), field(63, 57)), 64), zext(field(125, 125), 2),
            clear(124, 122) & clear(127, 126)};

  Descriptor descriptor{zext(field(47, 0), 64), zext(field(61, 48), 64), zext(field(95, 64), 64),
                        Value::constant(2, 0), clear(63, 62) & clear(119, 119) & clear(127, 126)};
  if (generation < Generation::Gfx10_1) {
    descriptor.plain = descriptor.plain & ~clear(114, 111);
    return descriptor;
  }
  descriptor.rangeMode = field(125, 124);
  descriptor.plain =
      descriptor.plain & (generation < Generation::Gfx11 ? ~clear(114, 108) & ~clear(120, 120)
                                                         : ~clear(113, 108) & clear(115, 114));
  return descriptor;
}

std::array<uint64_t, 2> encodeDescriptor(const Target &target, uint64_t base, uint64_t stride,
                                         uint64_t records) {
  const Generation generation = target.generation;
  if (generation == Generation::Gfx1250)
    return {base | records << 57, records >> 7 | stride << 44};
  constexpr uint64_t rawMode = 0x3000'0000, resourceLevel = 0x0100'0000, format = 0x2'7000;
  uint64_t last = format;
  if (generation >= Generation::Gfx10_1)
    last |= (stride == 0 ? rawMode : 0) | (generation < Generation::Gfx11 ? resourceLevel : 0);
  return {base | stride << 48, (records & UINT32_MAX) | last << 32};
}

} // namespace addrfuzz::interpreter
