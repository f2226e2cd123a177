#include "oracle/sparse_memory.h"

#include "value/lanes.h"

#include <algorithm>
#include <cassert>

namespace addrfuzz {

size_t SparseMemory::slotOf(uint64_t cellAddress) const {
  const size_t mask = slots_.size() - 1;
  size_t slot = (cellAddress * 0x9e3779b97f4a7c15) >> std::countl_zero(mask);
  while (slots_[slot] != 0 && cells_[slots_[slot] - 1].address != cellAddress)
    slot = (slot + 1) & mask;
  return slot;
}

const SparseMemory::Cell *SparseMemory::find(uint64_t cellAddress) const {
  if (cellAddress < lowest_ || cellAddress > highest_)
    return nullptr;
  const uint32_t position = slots_[slotOf(cellAddress)];
  return position == 0 ? nullptr : &cells_[position - 1];
}

uint64_t SparseMemory::cellAt(uint64_t cellAddress) const {
  const Cell *cell = find(cellAddress);
  if (cell && cell->written == UINT64_MAX)
    return cell->bits;
  const uint64_t initial = background_ ? background_->cellAt(cellAddress) : 0;
  return cell ? cell->bits | (initial & ~cell->written) : initial;
}

void SparseMemory::grow() {
  slots_.assign(std::max<size_t>(1024, slots_.size() * 4), 0);
  cells_.reserve(slots_.size() / 2);
  for (size_t position = 0; position < cells_.size(); ++position)
    slots_[slotOf(cells_[position].address)] = position + 1;
}

void SparseMemory::update(uint64_t cellAddress, uint64_t bits, uint64_t mask) {
  if (cells_.size() * 2 >= slots_.size())
    grow();
  uint32_t &position = slots_[slotOf(cellAddress)];
  if (position == 0) {
    cells_.push_back({cellAddress, bits & mask, mask});
    position = cells_.size();
    lowest_ = std::min(lowest_, cellAddress);
    highest_ = std::max(highest_, cellAddress);
    return;
  }
  Cell &cell = cells_[position - 1];
  cell.bits = (cell.bits & ~mask) | (bits & mask);
  cell.written |= mask;
}

uint64_t SparseMemory::read(uint64_t address, unsigned bytes) const {
  const unsigned skip = address % 8;
  uint64_t bits = cellAt(address - skip) >> (8 * skip);
  if (skip + bytes > 8)
    bits |= cellAt(address - skip + 8) << (64 - 8 * skip);
  return bits & lowBits(8 * bytes);
}

void SparseMemory::write(uint64_t address, unsigned bytes, uint64_t bits) {
  const unsigned skip = address % 8;
  const uint64_t mask = lowBits(8 * bytes);
  update(address - skip, bits << (8 * skip), mask << (8 * skip));
  if (skip + bytes > 8)
    update(address - skip + 8, bits >> (64 - 8 * skip), mask >> (64 - 8 * skip));
}

Value SparseMemory::load(const Value &address, unsigned bytes, const Value &active) const {
  assert(address.width() == 64 && address.isConcrete() && bytes >= 1 && bytes <= 8);
  if (active.is(0) || (cells_.empty() && !background_))
    return Value::constant(8 * bytes, 0);
  if (const auto uniform = address.asConstant())
    return Value::constant(8 * bytes, read(*uniform, bytes));
  LaneArray lanes{};
  uint64_t seen = 0;
  for (const unsigned lane : lanesOf(active))
    seen |= lanes[lane] = read(address.lane(lane), bytes);
  // Shadow memories are mostly zero, and their users skip work on a constant.
  return seen == 0 ? Value::constant(8 * bytes, 0) : Value::ofLanes(8 * bytes, lanes);
}

void SparseMemory::store(const Value &address, const Value &data, const Value &active) {
  assert(address.width() == 64 && address.isConcrete() && data.isConcrete() &&
         data.width() % 8 == 0);
  if (active.is(0))
    return;
  if (const auto uniform = address.asConstant()) {
    write(*uniform, data.width() / 8, data.lane(std::bit_width(active.mask()) - 1));
    return;
  }
  for (const unsigned lane : lanesOf(active))
    write(address.lane(lane), data.width() / 8, data.lane(lane));
}

} // namespace addrfuzz
