// Addresses and range checks of buffer instructions, scratch through buffers included.
#include "oracle/buffer_descriptor.h"
#include "oracle/emulator/lds.h"
#include "oracle/emulator/rule.h"
#include "oracle/emulator/units.h"

#include <bit>

namespace addrfuzz::emulator {
namespace {

using enum Generation;

const Rule offsetWrap("buffer-offset-wrap"), swizzleRule("buffer-swizzle"),
    swizzleSoffset("buffer-swizzle-soffset"), swizzleCrossing("buffer-swizzle-crossing"),
    atomicComponents("buffer-atomic-components"), rangeCheck("buffer-range-check"),
    soffsetChecked("buffer-soffset-checked"), rangeEnd("buffer-range-end"),
    recordsUnit("buffer-records-unit"), formatZero("buffer-format-zero"),
    scratchNegativeOffset("scratch-buffer-negative-offset"), alignment("vmem-alignment"),
    addressWidth("buffer-address-width");

constexpr uint64_t unlimited = uint64_t{1} << 62;

/// One execution of a buffer instruction. Numbers are 64 bits wide.
class BufferAccess {
public:
  BufferAccess(Wave &wave, const Instruction &instruction, const Transfer &transfer, size_t vaddr)
      : wave_(wave), transfer_(transfer),
        buffer_(readDescriptor(wave, instruction.operands[vaddr + 1])),
        indexed_(instruction.has("idxen")), addr64_(instruction.has("addr64")),
        soffset_(zext(wave.read(instruction.operands[vaddr + 2], 32), 64)),
        immediate_(wave.immediate(instruction.numberOf("offset"))) {
    const Operand &registers = instruction.operands[vaddr];
    const auto dword = [&](unsigned position) {
      return zext(wave.readDword(registers, position), 64);
    };
    voffset_ = addr64_                    ? wave.read(registers, 64)
               : instruction.has("offen") ? dword(indexed_ ? 1 : 0)
                                          : u64(0);
    index_ = indexed_ ? dword(0) : u64(0);
    // From gfx11 on, an index takes the place of the lane.
    if (!indexed_ || wave.run.target.generation < Gfx11)
      index_ = index_ + select(buffer_.addsLane, zext(wave.lane(), 64), 0);
    stride_ = buffer_.stride * buffer_.strideScale;
    swizzled_ = addr64_ ? bit(false) : wave.simplify(buffer_.swizzled);
    const Value sum = voffset_ + immediate_;
    offset_ = addr64_ || immediate_.is(0)
                  ? sum
                  : offsetWrap.choose(wave, {{"wraps", sum & UINT32_MAX}, {"no-wrap", sum}});
  }

  bool isScratch() const {
    return swizzled_.is(1) && buffer_.addsLane.is(1) && !indexed_ && buffer_.elementBytes.is(4) &&
           buffer_.indexStride.is(wave_.size()) &&
           wave_.simplify(ult(buffer_.base - platform::scratch, UINT32_MAX)).is(1);
  }

  /// Scratch is kept by lane, so this undoes the swizzle of what the instruction adds after it.
  Place scratchPlace() const {
    const Value outside = buffer_.base + soffset_ - waveScratchBase;
    const unsigned rowBits = std::countr_zero(4 * wave_.size());
    Place place{.space = Space::Private,
                .address = shl(ashr(outside, rowBits), 2) + offset_,
                .active = wave_.active(),
                .owner = wave_.lane()};
    if (const Value inRow = outside & lowBits(rowBits); !wave_.simplify(ne(inRow, 0)).is(0)) {
      const Value column = inRow + index_ * 4 + (offset_ & 3);
      place.address = (place.address & ~uint64_t{3}) + shl(lshr(column, rowBits), 2) + (column & 3);
      place.owner = zext(extract(column, 2, rowBits - 2), 32);
    }
    if (scratchNegativeOffset.appliesTo(wave_))
      place.inRange = scratchNegativeOffset.choose(
          wave_,
          {{"out-of-range", select(ult(voffset_ + immediate_, buffer_.records), u64(unlimited), 0)},
           {"wraps", u64(unlimited)}});
    swizzleRule.note(wave_, bit(wave_.stackIsDynamic));
    checkComponents(Family::Scratch, place.address, wave_.active());
    return place;
  }

  Place globalPlace() const {
    const Value bound = formatZero.choose(
        wave_,
        {{"unbound",
          buffer_.hasFormat | (buffer_.addsLane & bit(wave_.run.target.generation < Gfx10_1))},
         {"ignored", bit(true)}},
        "ignored");
    const Value inRange = select(wave_.simplify(bound & buffer_.isBuffer),
                                 addr64_ ? u64(unlimited) : bytesInRange(), 0);
    Value address = buffer_.base + soffset_ + offset_;
    if (!addr64_) {
      address = buffer_.base + soffset_ + linearOffset();
      if (mayHold(swizzled_))
        address = select(swizzled_, buffer_.base + swizzledOffset(), address);
    }
    const Value reaching = wave_.active() & ne(inRange, 0);
    address = wave_.canonicalAddress(Space::Global, address, reaching);
    address = addressWidth.choose(wave_, {{"48-bit", address & lowBits(48)}, {"64-bit", address}},
                                  "64-bit");
    if (alignment.appliesTo(wave_))
      address =
          alignment.choose(wave_, {{"rounded", address & -uint64_t{std::min(transfer_.bytes, 4U)}},
                                   {"exact", address}});
    checkComponents(Family::Buffer, address, reaching);
    return {.address = address, .active = wave_.active(), .inRange = inRange};
  }

private:
  Value linearOffset() const {
    const Value record = index_ * stride_;
    if (wave_.isIn({Gfx1250}))
      return (record + offset_) & lowBits(45);
    return wave_.isIn({Gfx12}) ? (record + offset_) & UINT32_MAX : (record & UINT32_MAX) + offset_;
  }

  Value swizzledOffset() const {
    const Value &element = buffer_.elementBytes, &lanes = buffer_.indexStride;
    const auto swizzle = [&](const Value &offset) {
      const Value inRow = index_ & (lanes - 1);
      return (index_ - inRow) * stride_ + (offset & -element) * lanes + inRow * element +
             (offset & (element - 1));
    };
    swizzleRule.note(wave_, swizzled_);
    return swizzleSoffset.choose(
        wave_, {{"outside", swizzle(offset_) + soffset_}, {"inside", swizzle(offset_ + soffset_)}});
  }

  void checkComponents(Family family, const Value &address, const Value &lanes) const {
    const Value &element = buffer_.elementBytes;
    if (mayHold(swizzled_))
      swizzleCrossing.forbid(
          wave_, family,
          lanes & swizzled_ & ugt((offset_ & (element - 1)) + transfer_.bytes, element), address);
    if (transfer_.kind == AccessKind::Atomic && !addr64_)
      atomicComponents.forbid(
          wave_, family, lanes & eq(address & 3, 0) & ne((voffset_ | soffset_ | immediate_) & 3, 0),
          address);
  }

  /// Never more than the access has, so that readings differ only where the outcome does.
  Value upTo(const Value &offset, const Value &limit) const {
    const unsigned bytes = transfer_.bytes, component = std::min(bytes, 4U);
    const auto passing = [&](unsigned testedBytes) {
      Value passed = u64(0);
      for (unsigned at = 0; at < bytes; at += component)
        passed = select(ule(offset + at + testedBytes, limit), u64(at + component), passed);
      return passed;
    };
    Value whole = passing(component);
    const bool isSettled = rangeEnd.rowFor(wave_)->readings.size() == 1;
    return isSettled ? whole : rangeEnd.choose(wave_, {{"end", whole}, {"start", passing(1)}});
  }

  Value rawRange(const Value &offset) const {
    Value inRange =
        soffset_.is(0)
            ? upTo(offset, buffer_.records)
            : soffsetChecked.choose(wave_, {{"ignored", upTo(offset, buffer_.records)},
                                            {"counted", upTo(offset + soffset_, buffer_.records)}});
    const Value sum = offset + soffset_;
    rangeCheck.note(wave_, (eq(inRange, 0) | ugt(sum, UINT32_MAX)) &
                               ult(sum & UINT32_MAX, buffer_.records));
    return inRange;
  }

  Value bytesInRange() const {
    const Value whole = u64(transfer_.bytes), &records = buffer_.records, &mode = buffer_.rangeMode;
    const Generation generation = wave_.run.target.generation;
    const auto either = [&](const Value &anyCondition, auto ifTrue, auto ifFalse) -> Value {
      const Value condition = wave_.simplify(anyCondition);
      return condition.is(1)   ? ifTrue()
             : condition.is(0) ? ifFalse()
                               : select(condition, ifTrue(), ifFalse());
    };
    const auto raw = [&] { return rawRange(offset_); };
    const auto unchecked = [&] { return u64(transfer_.bytes); };
    const auto byIndex = [&] { return select(ult(index_, records), whole, 0); };
    const auto byIndexAndStride = [&] { return umin(byIndex(), upTo(offset_, stride_)); };

    if (generation == Gfx1250)
      return either(swizzled_, unchecked, [&] {
        Value total = rawRange(index_ * stride_ + offset_);
        return either(
            eq(mode, 0), [&] { return total; },
            [&] { return umin(total, upTo(offset_ + soffset_, stride_)); });
      });
    if (generation >= Gfx10_1)
      return either(
          eq(mode, 3), [&] { return either(swizzled_ & ne(stride_, 0), byIndexAndStride, raw); },
          [&] {
            return select(eq(mode, 0), byIndexAndStride(),
                          select(eq(mode, 1), byIndex(), select(ne(records, 0), whole, 0)));
          });
    if (generation >= Gfx9)
      return indexed_ ? either(ne(stride_, 0), byIndex, raw)
                      : either(buffer_.addsLane, unchecked, raw);
    return either(eq(stride_, 0), raw, [&] {
      Value structured = select(bit(indexed_) | buffer_.addsLane, byIndexAndStride(), byIndex());
      if (!recordsUnit.appliesTo(wave_))
        return structured;
      return select(swizzled_, structured,
                    recordsUnit.choose(
                        wave_, {{"bytes", rawRange(linearOffset())}, {"records", structured}}));
    });
  }

  Wave &wave_;
  const Transfer &transfer_;
  BufferDescriptor buffer_;
  bool indexed_, addr64_;
  Value soffset_, immediate_, voffset_, index_, stride_, swizzled_;
  Value offset_; ///< voffset and the immediate.
};

} // namespace

Action bufferAction(const Instruction &instruction) {
  const std::optional<Transfer> transfer =
      transferNamed(std::string_view(instruction.mnemonic).substr(7));
  const bool toLds = instruction.has("lds");
  if (!transfer || instruction.has("tfe") || instruction.operands.size() != (toLds ? 3 : 4))
    return nullptr;
  const bool returns = transfer->kind == AccessKind::Load || returnsOldContents(instruction);
  const DataOperands registers{returns ? instruction.operands.data() : nullptr,
                               instruction.operands.data()};
  return [=, &instruction](Wave &wave) {
    if (transfer->bytes == 12 && wave.isIn({Gfx6}))
      return wave.runAway("gfx6 has no buffer instruction for three dwords");
    const BufferAccess access(wave, instruction, *transfer, toLds ? 0 : 1);
    const bool isScratch = access.isScratch();
    const Family family = isScratch                   ? Family::Scratch
                          : instruction.has("addr64") ? Family::Global
                                                      : Family::Buffer;
    Places places{isScratch ? access.scratchPlace() : access.globalPlace()};
    if (toLds)
      copyData(wave, family, *transfer, std::move(places),
               loadToLdsPlace(wave, family, instruction.numberOf("offset"), transfer->bytes));
    else
      moveData(wave, family, *transfer, std::move(places), registers);
  };
}

} // namespace addrfuzz::emulator
