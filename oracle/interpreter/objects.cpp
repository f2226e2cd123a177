#include "oracle/interpreter/objects.h"

namespace addrfuzz::interpreter {
namespace {

constexpr uint64_t inEachByte(uint8_t bits) { return 0x0101'0101'0101'0101 * uint64_t{bits}; }

// The tag of a pointer: bit 7 of each byte says that it is placed, bit 6 marks the first byte, and
// the first three bytes hold the origin. So half of a pointer, or two mixed, never pass for one.
constexpr uint64_t placedTags = inEachByte(0x80), firstByteTag = 0x40;
constexpr uint64_t fillerTags = inEachByte(0x3f) << 24;

Value tagsOf(const Value &origin, unsigned width) {
  if (origin.is(0))
    return Value::constant(width, 0);
  Value placed = select(isPlaced(origin), Value::constant(width, placedTags), 0);
  if (width < 32)
    return placed;
  const Value number = zext(origin, width);
  const Value spread = (number & 0x3f) | (shl(number, 2) & 0x3f00) | (shl(number, 4) & 0xf'0000);
  return select(eq(origin, 0), placed, spread | placed | (firstByteTag | fillerTags));
}

Value originIn(const Value &tags) {
  if (tags.is(0) || tags.width() < 32)
    return originNumber(0);
  const Value origin =
      trunc((tags & 0x3f) | (lshr(tags, 2) & 0xfc0) | (lshr(tags, 4) & 0xf000), originWidth);
  return select(eq(tagsOf(origin, tags.width()), tags), origin, 0);
}

/// Sets are kept for each two bytes, with this bit to tell an empty set from untouched memory.
constexpr uint64_t storedSet = uint64_t{1} << 31;
Value setAddress(const Value &address) { return shl(address & ~uint64_t{1}, 1); }

/// A tolerance is kept with a digest of its value, so that it fits no other size or overlap.
Value digestOf(const Value &data) {
  return extract((zext(data, 64) + data.width()) * 0x9e37'79b9'7f4a'7c15, 32, 32);
}

} // namespace

Bytes Bytes::plain(const Value &data) {
  const Value none = Value::constant(data.width(), 0);
  return {data, none, none};
}

Bytes Bytes::of(const Cell &cell) {
  const unsigned width = (cell.bits.width() + 7) / 8 * 8;
  return {zext(cell.bits, width),
          select(cell.vague(), Value::constant(width, UINT64_MAX), ~lowBits(cell.bits.width())),
          tagsOf(select(cell.tainted(), originNumber(0), cell.origin), width), cell.sources,
          cell.tolerance};
}

Cell Bytes::asCell(unsigned width) const {
  Cell cell{.bits = trunc(data, width),
            .origin = originIn(tags),
            .sources = sources,
            .tolerance = tolerance};
  if (!vague.is(0))
    cell.opaque = ne(trunc(vague, width), 0) & ~isPlaced(cell.origin);
  // The compiler may assume that the padding is as a store of this type leaves it.
  if (width < data.width())
    cell.poison = ne(lshr(data, width), 0) & ~cell.opaque;
  return cell;
}

Bytes select(const Value &condition, const Bytes &ifTrue, const Bytes &ifFalse) {
  const auto choose = [&](const Value Bytes::*field) {
    return select(condition, ifTrue.*field, ifFalse.*field);
  };
  return {choose(&Bytes::data),    choose(&Bytes::vague),     choose(&Bytes::tags),
          choose(&Bytes::sources), choose(&Bytes::tolerance), choose(&Bytes::uninitialised),
          choose(&Bytes::fresh)};
}

Storage::Storage(const MemorySource &memories, Kind kind, bool followsSources)
    : memories_(memories), kind_(kind), followsSources_(followsSources),
      data_(kind == Kind::Global   ? memories.global()
            : kind == Kind::Filled ? memories.uninitialised()
                                   : memories.zeroed()),
      state_(kind == Kind::Empty ? memories.zeroed() : nullptr) {}

// `state_` holds the vague bits. Where memory starts empty it holds the definite ones instead, and
// the top bit of each byte says that the byte was written.

Bytes Storage::read(const Value &address, unsigned bytes, const Value &lanes) const {
  Bytes found = Bytes::plain(data_->load(address, bytes, lanes));
  const auto shadow = [&](const Memory &memory) {
    const Value bits = memory.load(address, bytes, lanes);
    return mayHold(lanes & ne(bits, 0)) ? bits : Value::constant(8 * bytes, 0);
  };
  if (kind_ == Kind::Empty) {
    const Value state = state_->load(address, bytes, lanes);
    if (mayHold(lanes & ne(state, UINT64_MAX))) {
      found.uninitialised = eq(state, 0);
      found.vague = ~state | shl(~state & inEachByte(0x40), 1);
    }
  } else if (state_) {
    found.vague = shadow(*state_);
  }
  if (tags_)
    found.tags = shadow(*tags_);
  if (tolerances_ && !found.vague.is(0)) {
    const Value kept = tolerances_->load(shl(address, 3), 8, lanes);
    found.tolerance =
        select(lanes & eq(extract(kept, 32, 32), digestOf(found.data)), trunc(kept, 32), 0);
  }
  found.fresh = bit(followsSources_ && kind_ == Kind::Global);
  if (sources_) {
    const Value first = sources_->load(setAddress(address), 4, lanes);
    const Value last =
        bytes <= 2 ? first : sources_->load(setAddress(address + (bytes - 1)), 4, lanes);
    found.sources = select(lanes & eq(first, last), first & ~storedSet, 0);
    found.fresh = found.fresh & eq(first | last, 0);
  }
  return found;
}

void Storage::write(const Value &address, const Bytes &bytes, const Value &lanes) {
  const auto shadow = [&](std::unique_ptr<Memory> &memory, const Value &bits) {
    if (!memory && mayHold(lanes & ne(bits, 0)))
      memory = memories_.zeroed();
    if (memory)
      memory->store(address, bits, lanes);
  };
  data_->store(address, bytes.data, lanes);
  shadow(state_, kind_ != Kind::Empty ? bytes.vague : ~bytes.vague | inEachByte(0x80));
  shadow(tags_, bytes.tags);
  if (!tolerances_ && !bytes.tolerance.is(0))
    tolerances_ = memories_.zeroed();
  if (tolerances_)
    tolerances_->store(shl(address, 3), concat(digestOf(bytes.data), bytes.tolerance), lanes);
  if (!followsSources_ || (kind_ != Kind::Global && !sources_ && bytes.sources.is(0)))
    return;
  if (!sources_)
    sources_ = memories_.zeroed();
  const unsigned size = bytes.data.width() / 8;
  const Value set = size < 2 ? u32(storedSet) : bytes.sources | storedSet;
  for (unsigned at = 0; at < size; at += 4)
    sources_->store(setAddress(address + at), size - at > 2 ? concat(set, set) : set, lanes);
}

void Storage::handOver(Expectation &expectation) {
  expectation.memory = std::move(data_);
  expectation.unspecified = state_ ? std::move(state_) : memories_.zeroed();
}

} // namespace addrfuzz::interpreter
