#include "oracle/launch_contents.h"

#include "oracle/dispatch.h"
#include "support/hash.h"
#include "value/floats.h"

namespace addrfuzz {
namespace {

uint64_t smallFloats(unsigned width, bool brain, uint64_t noise) {
  uint64_t cell = 0;
  for (unsigned at = 0; at < 64; at += width) {
    const auto number = static_cast<double>((noise >> at & 7) + 1);
    cell |= (brain ? encodeFloat(32, number) >> 16 : encodeFloat(width, number)) << at;
  }
  return cell;
}

uint64_t fillCell(Fill fill, uint64_t key, uint64_t index) {
  const uint64_t noise = mixBits(key + index);
  switch (fill) {
  case Fill::Random: return noise;
  case Fill::Zero: return 0;
  case Fill::SmallI8: return noise & 0x0f0f'0f0f'0f0f'0f0f;
  case Fill::SmallI16: return noise & 0x000f'000f'000f'000f;
  case Fill::SmallI32: return noise & 0x0000'000f'0000'000f;
  case Fill::SmallI64: return noise & 0xf;
  case Fill::SmallF16: return smallFloats(16, false, noise);
  case Fill::SmallBf16: return smallFloats(16, true, noise);
  case Fill::SmallF32: return smallFloats(32, false, noise);
  case Fill::SmallF64: return smallFloats(64, false, noise);
  }
  std::unreachable();
}

} // namespace

uint64_t resolve(const Word &word, const std::vector<MemoryObject> &objects) {
  return (word.bits + (word.object ? objects[*word.object].address : 0)) & lowBits(8 * word.bytes);
}

LaunchContents::LaunchContents(const Launch &launch) {
  for (const MemoryObject &object : launch.objects) {
    objects_.push_back({object.address, object.size,
                        mixBits(mixBits(launch.seed) + objects_.size()), object.fill});
    for (const Content &content : object.contents) {
      uint64_t address = object.address + content.offset;
      for (const Word &word : content.words) {
        given_.write(address, word.bytes, resolve(word, launch.objects));
        address += word.bytes;
      }
    }
  }
}

uint64_t LaunchContents::fillAt(uint64_t address) const {
  uint64_t cell = 0, covered = 0;
  for (const Filled &object : objects_) {
    const uint64_t offset = address - object.address;
    if (offset + 7 >= object.size + 7)
      continue;
    const unsigned skip = offset % 8;
    const uint64_t index = static_cast<int64_t>(offset) >> 3;
    uint64_t bits = fillCell(object.fill, object.key, index) >> (8 * skip);
    if (skip != 0)
      bits |= fillCell(object.fill, object.key, index + 1) << (64 - 8 * skip);
    const uint64_t before = static_cast<int64_t>(offset) < 0 ? lowBits(-offset * 8) : 0;
    const uint64_t inside = lowBits(8 * std::min<uint64_t>(8, object.size - offset)) & ~before;
    if (inside == UINT64_MAX)
      return bits;
    cell |= bits & inside;
    covered |= inside;
  }
  return cell | (mixBits(address) & ~covered);
}

uint64_t LaunchContents::cellAt(uint64_t address) const {
  if (address >= objectAddressLimit && address < platform::scratch)
    return runtime_.cellAt(address);
  const SparseMemory::Cell *given = given_.find(address);
  return given ? given->bits | (fillAt(address) & ~given->written) : fillAt(address);
}

} // namespace addrfuzz
