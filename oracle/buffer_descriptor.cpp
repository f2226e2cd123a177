#include "oracle/buffer_descriptor.h"

namespace addrfuzz {

using enum Generation;

BufferDescriptor BufferDescriptor::decode(const Target &target, const Value &low,
                                          const Value &high) {
  const auto field = [&](unsigned top, unsigned bottom) {
    return zext(extract(bottom < 64 ? low : high, bottom % 64, top - bottom + 1), 64);
  };
  const auto scale = [](const Value &code) { return trunc(lshr(u64(0x2008'0401), code * 8), 8); };
  const Generation generation = target.generation;
  if (generation == Gfx1250)
    return {.base = field(56, 0),
            .stride = field(121, 108),
            .records = shl(field(101, 64), 7) | field(63, 57),
            .strideScale = zext(scale(field(123, 122)), 64),
            .swizzled = ne(field(124, 124), 0),
            .addsLane = bit(false),
            .isBuffer = eq(field(127, 126), 0),
            .hasFormat = bit(true),
            .elementBytes = u64(16),
            .indexStride = u64(32),
            .rangeMode = field(125, 125)};
  return {.base = field(47, 0),
          .stride = field(61, 48),
          .records = field(95, 64),
          .strideScale = generation == Gfx12 ? zext(scale(field(115, 114)), 64) : u64(1),
          .swizzled = ne(field(63, generation >= Gfx11 ? 62 : 63), 0),
          .addsLane = ne(field(119, 119), 0),
          .isBuffer = eq(field(127, 126), 0),
          .hasFormat = ne(generation >= Gfx10_1 ? field(generation >= Gfx11 ? 113 : 114, 108)
                                                : field(114, 111),
                          0),
          .elementBytes = generation <= Gfx8    ? shl(u64(2), field(116, 115))
                          : generation >= Gfx11 ? select(eq(field(63, 62), 3), u64(16), 4)
                                                : u64(4),
          .indexStride = shl(u64(8), field(118, 117)),
          .rangeMode = field(125, 124)};
}

std::array<uint64_t, 2> BufferDescriptor::encode(const Target &target, uint64_t base,
                                                 uint64_t stride, uint64_t records) {
  const Generation generation = target.generation;
  if (generation == Gfx1250)
    return {base | records << 57, records >> 7 | stride << 44};
  constexpr uint64_t rawMode = 0x3000'0000, resourceLevel = 0x0100'0000, format = 0x2'7000;
  uint64_t last = format;
  if (generation >= Gfx10_1)
    last |= (stride == 0 ? rawMode : 0) | (generation < Gfx11 ? resourceLevel : 0);
  return {base | stride << 48, (records & UINT32_MAX) | last << 32};
}

std::array<uint32_t, 4> BufferDescriptor::forScratch(const Target &target, uint64_t base) {
  constexpr uint32_t swizzle = 1U << 31, addLane = 1 << 23, dwordElements = 1 << 19;
  constexpr uint32_t poolBytes = 0x7fff'0000;
  const uint32_t indexStride = (target.waveSize == 64 ? 3 : 2) << 21;
  const uint32_t format = target.generation >= Gfx10_1 ? 0x2101'4000 : 0x2'4000 | dwordElements;
  return {static_cast<uint32_t>(base), static_cast<uint32_t>(base >> 32) | swizzle, poolBytes,
          format | addLane | indexStride};
}

} // namespace addrfuzz
