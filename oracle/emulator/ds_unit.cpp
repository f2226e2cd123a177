// Addresses of DS instructions, in LDS and GDS.
#include "oracle/emulator/lds.h"
#include "oracle/emulator/rule.h"
#include "oracle/emulator/units.h"

#include <bit>

namespace addrfuzz::emulator {
namespace {

using enum Generation;

const Rule negativeBase("ds-negative-base"), addressWidth("ds-address-width"),
    alignment("ds-alignment"), pairAlignment("ds-pair-alignment"), rangeRule("ds-range"),
    misaligned("lds-misaligned"), gdsWindow("gds-window"), appendAddress("ds-append-address"),
    loadAddress("lds-load-address");

Place gdsPlace(Wave &wave, const Value &offset, const Value &active) {
  const Value window = gdsWindow.choose(
      wave, {{"checked", zext(wave.scalar(sreg::m0), 64)}, {"all-of-gds", u64(0xffff)}}, "checked");
  const Value wide = zext(offset, 64);
  return {Space::Gds, lshr(window, 16) + wide, active, bytesUpTo(wide, window & 0xffff)};
}

Place dsPlace(Wave &wave, const Instruction &instruction, const Value &base, int64_t offset,
              unsigned bytes, bool isPair) {
  Value address = base + trunc(wave.immediate(offset), 32);
  address =
      addressWidth.choose(wave, {{"32-bit", address}, {"16-bit", address & 0xffff}}, "32-bit");
  const Rule &rounding = isPair && pairAlignment.appliesTo(wave) ? pairAlignment : alignment;
  if (rounding.appliesTo(wave))
    address =
        rounding.choose(wave, {{"exact", address}, {"rounded", address & -std::bit_ceil(bytes)}});
  Place place = instruction.has("gds") ? gdsPlace(wave, address, wave.active())
                                       : ldsPlace(wave, Family::Ds, address, wave.active(), bytes);
  if (negativeBase.appliesTo(wave))
    place.inRange = negativeBase.choose(
        wave, {{"out-of-range", select(isNegative(base), u64(0), place.inRange)},
               {"wraps", place.inRange}});
  return place;
}

Action singleAction(const Instruction &instruction, const Transfer &transfer) {
  const std::vector<Operand> &operands = instruction.operands;
  const bool returns = transfer.kind == AccessKind::Load || instruction.mnemonic.contains("_rtn");
  const size_t address = returns ? 1 : 0;
  const size_t data = transfer.kind == AccessKind::Load ? 0 : transfer.hasSecondData ? 2 : 1;
  if (operands.size() != address + 1 + data)
    return nullptr;
  const DataOperands registers{returns ? operands.data() : nullptr,
                               data >= 1 ? &operands[address + 1] : nullptr,
                               data == 2 ? &operands[address + 2] : nullptr};
  return [=, &instruction, offset = instruction.numberOf("offset")](Wave &wave) {
    const Value base = wave.read(instruction.operands[address], 32);
    Place place = dsPlace(wave, instruction, base, offset, transfer.bytes, false);
    // RDNA3 3.3.4.1: a read that is partly out of range gives 0 as a whole.
    if (wave.isIn({Gfx11}) && transfer.kind == AccessKind::Load && transfer.bytes > 4)
      place.inRange = select(ult(place.inRange, transfer.bytes), u64(0), place.inRange);
    moveData(wave, Family::Ds, transfer, {place}, registers);
  };
}

/// read2 and write2: two offsets that count elements, or 64 of them each.
Action pairAction(const Instruction &instruction, bool loads) {
  const Transfer transfer{loads ? AccessKind::Load : AccessKind::Store,
                          instruction.mnemonic.ends_with("_b64") ? 8U : 4U};
  if (instruction.operands.size() != (loads ? 2 : 3))
    return nullptr;
  const bool strides =
      instruction.mnemonic.contains("st64") || instruction.mnemonic.contains("stride64");
  const int64_t unit = transfer.bytes * (strides ? 64 : 1);
  const std::array offsets = {instruction.numberOf("offset0") * unit,
                              instruction.numberOf("offset1") * unit};
  return [=, &instruction](Wave &wave) {
    const std::vector<Operand> &operands = instruction.operands;
    const Value base = wave.read(operands[loads ? 1 : 0], 32);
    for (unsigned half = 0; half < (!loads && offsets[0] == offsets[1] ? 1 : 2); ++half)
      moveData(wave, Family::Ds, transfer,
               {dsPlace(wave, instruction, base, offsets[half], transfer.bytes, true)},
               loads ? DataOperands{.result = operands.data(),
                                    .firstResultDword = half * transfer.bytes / 4}
                     : DataOperands{.data = &operands[1 + half]});
  };
}

/// ds_append and ds_consume change a counter once, by the number of active lanes.
Action counterAction(const Instruction &instruction) {
  return [&instruction, transfer = *transferNamed(
                            instruction.mnemonic == "ds_append" ? "add" : "sub")](Wave &wave) {
    const Value m0 = wave.scalar(sreg::m0),
                offset = trunc(wave.immediate(instruction.numberOf("offset")), 32);
    const Value first = zext(countTrailingZeros(wave.exec()), 32) & (wave.size() - 1);
    const Value once = wave.active() & eq(wave.lane(), first);
    const Place place =
        instruction.has("gds")
            ? gdsPlace(wave, offset, once)
            : ldsPlace(wave, Family::Ds,
                       offset + appendAddress.choose(wave, {{"m0", m0},
                                                            {"m0-base", lshr(m0, 16)},
                                                            {"immediate-only", u32(0)}}),
                       once, 0);
    const Value count = zext(countOnes(wave.exec()), 32);
    wave.write(instruction.operands[0],
               readLane(applyAtomic(wave, Family::Ds, transfer, place, count, count), first));
  };
}

} // namespace

Place ldsPlace(Wave &wave, Family family, const Value &offset, const Value &active,
               unsigned bytes) {
  const Value address = zext(offset, 64);
  Place place{Space::Lds, address, active, bytesUpTo(address, wave.group.ldsBytes)};
  if (bytes != 0 && wave.run.target.generation <= Gfx8) {
    const Value allowed = bytesUpTo(address, zext(wave.scalar(sreg::m0), 64));
    rangeRule.note(wave, ult(allowed, bytes));
    place.inRange = umin(place.inRange, allowed);
  }
  if (bytes > 4 && wave.group.spansTwoUnits && misaligned.appliesTo(wave))
    misaligned.forbid(wave, family, active & ne(offset & (std::bit_ceil(bytes) - 1), 0), address);
  return place;
}

Value ldsOffsetOfCopy(Wave &wave, const Value &base, int64_t immediate) {
  return loadAddress.choose(wave,
                            {{"immediate-added", base + trunc(wave.immediate(immediate), 32)},
                             {"immediate-ignored", base}},
                            "immediate-added");
}

Place loadToLdsPlace(Wave &wave, Family family, int64_t immediate, unsigned bytes) {
  const unsigned baseBits = wave.isIn({Gfx950}) ? 18 : 16;
  const Value base = wave.scalar(sreg::m0) & lowBits(baseBits);
  return ldsPlace(wave, family,
                  ldsOffsetOfCopy(wave, base, immediate) + wave.lane() * (bytes > 4 ? 16 : 4),
                  wave.active(), 0);
}

Action dsAction(const Instruction &instruction) {
  const std::string_view name = std::string_view(instruction.mnemonic).substr(3);
  if ((name == "append" || name == "consume") && instruction.operands.size() == 1)
    return counterAction(instruction);
  const bool loadsPair = name.starts_with("read2") || name.starts_with("load_2addr");
  if (loadsPair || name.starts_with("write2") || name.starts_with("store_2addr"))
    return pairAction(instruction, loadsPair);
  const std::optional<Transfer> transfer = transferNamed(name);
  return transfer ? singleAction(instruction, *transfer) : nullptr;
}

} // namespace addrfuzz::emulator
