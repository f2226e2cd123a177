// Addresses of flat, global and scratch instructions.
#include "oracle/emulator/lds.h"
#include "oracle/emulator/rule.h"
#include "oracle/emulator/units.h"

#include <llvm/ADT/StringRef.h>

#include <bit>

namespace addrfuzz::emulator {
namespace {

using enum Generation;

const Rule voffsetSign("global-voffset-sign"), scaleWidth("vmem-scale-width"),
    aperture("flat-aperture"), segmentOffset("flat-segment-offset"),
    wideAtomic("flat-scratch-wide-atomic"), negativeRegister("scratch-negative-register"),
    negativeOffset("scratch-negative-offset"),
    negativeUnaligned("scratch-negative-unaligned-offset"), svsSwizzle("scratch-svs-swizzle"),
    noStMode("scratch-no-st-mode"), sumWidth("scratch-sum-width"),
    immediateAlignment("scratch-immediate-alignment");

struct FlatAccess {
  Family family;
  Transfer transfer;
  const Operand *vaddr = nullptr, *saddr = nullptr; ///< Null if off.
  int64_t immediate = 0;
  bool scaled = false;
};

/// `offset` is the register, extended to 64 bits.
Value scaledOffset(Wave &wave, const FlatAccess &access, const Value &offset) {
  if (!access.scaled)
    return offset;
  const Value product = offset * access.transfer.bytes;
  return scaleWidth.choose(wave, {{"64-bit", product}, {"32-bit", sext(trunc(product, 32), 64)}},
                           "64-bit");
}

/// The address of a flat or global access, but for the immediate.
Value baseOf(Wave &wave, const FlatAccess &access) {
  if (!access.saddr)
    return wave.read(*access.vaddr, 64);
  const Value voffset = wave.read(*access.vaddr, 32);
  const Value offset =
      voffsetSign.choose(wave, {{"unsigned", zext(voffset, 64)}, {"signed", sext(voffset, 64)}});
  return wave.read(*access.saddr, 64) + scaledOffset(wave, access, offset);
}

/// How far the kernel's prologue, where it has that job, put FLAT_SCRATCH from this wave's scratch.
Value scratchDisplacement(Wave &wave) {
  if (wave.isIn(GenerationSet{Gfx942, Gfx950} | GenerationSet::from(Gfx11)))
    return u64(0);
  const Value high = wave.scalar(sreg::flatScratch + 1);
  const Value base = wave.run.target.generation <= Gfx8
                         ? shl(zext(high, 64), 8) + platform::scratch
                         : concat(high, wave.scalar(sreg::flatScratch));
  return ashr(base - waveScratchBase, std::countr_zero(wave.size()));
}

void checkScratchErrata(Wave &wave, const FlatAccess &access, const Value &vector,
                        const Value &scalar, const Value &address) {
  const auto forbid = [&](const Rule &rule, const Value &condition) {
    rule.forbid(wave, Family::Scratch, wave.active() & condition, address);
  };
  const Value immediate = trunc(wave.immediate(access.immediate), 32);
  forbid(negativeRegister, isNegative(vector) | isNegative(scalar));
  forbid(negativeOffset, bit(access.saddr) & isNegative(immediate));
  forbid(negativeUnaligned, bit(access.vaddr) & isNegative(immediate) & ne(immediate & 3, 0));
  forbid(noStMode, bit(!access.vaddr && !access.saddr));
  if (access.vaddr && access.saddr)
    forbid(svsSwizzle, uge((vector & 3) + ((scalar + immediate) & 3), 4));
  const bool modeWantsAlignment = !access.vaddr && (access.saddr != nullptr) == wave.isIn({Gfx11});
  forbid(immediateAlignment,
         bit(modeWantsAlignment) & ne(immediate & (std::bit_ceil(access.transfer.bytes) - 1), 0));
}

Places scratchPlaces(Wave &wave, const FlatAccess &access) {
  const Value vector = access.vaddr ? wave.read(*access.vaddr, 32) : u32(0);
  const Value scalar = access.saddr ? wave.read(*access.saddr, 32) : u32(0);
  // Before gfx12 a negative register is a hazard; the run goes on as if the sum wrapped.
  const Value exact = scaledOffset(wave, access, sext(vector, 64)) + sext(scalar, 64) +
                      wave.immediate(access.immediate);
  const Value offset =
      sumWidth.choose(wave, {{"exact", exact}, {"wraps", exact & UINT32_MAX}}, "wraps");
  checkScratchErrata(wave, access, vector, scalar, offset);
  return {{.space = Space::Private,
           .address = offset + scratchDisplacement(wave),
           .active = wave.active(),
           .owner = wave.lane()}};
}

struct Apertures {
  Value isShared, isPrivate;
};

Apertures aperturesOf(const Wave &wave, const Value &address) {
  const unsigned privateBits = wave.isIn({Gfx1250}) ? 58 : 32;
  return {eq(extract(address, 32, 32), platform::sharedAperture >> 32),
          eq(extract(address, privateBits, 64 - privateBits),
             platform::privateAperture >> privateBits)};
}

Place privatePlace(Wave &wave, const Value &address, const Value &active) {
  if (!wave.isIn({Gfx1250}))
    return {.space = Space::Private,
            .address = (address & UINT32_MAX) + scratchDisplacement(wave),
            .active = active,
            .owner = wave.lane()};
  constexpr uint64_t laneBits = uint64_t{31} << 52;
  return {.space = Space::Private,
          .address = (address & ~laneBits) - flatScratchBase,
          .active = active,
          .owner = zext(extract(address, 52, 5), 32)};
}

Places flatPlaces(Wave &wave, const FlatAccess &access) {
  const Value address = wave.canonicalAddress(
      Space::Global, baseOf(wave, access) + wave.immediate(access.immediate), wave.active());
  const Value base = address - wave.immediate(access.immediate);
  const Apertures after = aperturesOf(wave, address);
  const Value toShared = wave.simplify(wave.active() & after.isShared);
  const Value toPrivate = wave.simplify(wave.active() & after.isPrivate);
  const Value toGlobal = wave.active() & ~toShared & ~toPrivate;
  if (const Value hasImmediate = ne(wave.immediate(access.immediate), 0); mayHold(hasImmediate)) {
    const Apertures before = aperturesOf(wave, base);
    const Value crosses =
        ne(before.isShared, after.isShared) | ne(before.isPrivate, after.isPrivate);
    aperture.forbid(wave, Family::Flat, wave.active() & crosses, base);
    segmentOffset.forbid(wave, Family::Flat, toGlobal & hasImmediate, base);
  }
  Places places{{.address = address, .active = toGlobal}};
  if (mayHold(toShared))
    places.push_back(
        ldsPlace(wave, Family::Flat, trunc(address, 32), toShared, access.transfer.bytes));
  if (mayHold(toPrivate))
    places.push_back(privatePlace(wave, address, toPrivate));
  if (access.transfer.kind == AccessKind::Atomic && access.transfer.bytes == 8)
    wideAtomic.forbid(wave, Family::Flat, toPrivate, address);
  return places;
}

Places placesOf(Wave &wave, const FlatAccess &access) {
  if (access.family == Family::Global)
    return {{.address = baseOf(wave, access) + wave.immediate(access.immediate),
             .active = wave.active()}};
  return access.family == Family::Flat ? flatPlaces(wave, access) : scratchPlaces(wave, access);
}

enum class Copy : uint8_t { None, ThroughM0, Asynchronous };

/// Takes the words that make the instruction a copy between memory and LDS out of `name`.
Copy takeCopy(std::string &name, const Instruction &instruction) {
  for (const std::string_view words : {"async_to_lds_", "async_from_lds_", "lds_"}) {
    if (const size_t at = name.find(words); at != std::string::npos) {
      name.erase(at, words.size());
      return words == "lds_" ? Copy::ThroughM0 : Copy::Asynchronous;
    }
  }
  return instruction.has("lds") ? Copy::ThroughM0 : Copy::None;
}

} // namespace

Action flatAction(const Instruction &instruction) {
  auto [prefix, rest] = llvm::StringRef(instruction.mnemonic).split('_');
  // Outside a cluster, a multicast load is a global load (CDNA5 §10.7).
  if (prefix == "cluster")
    prefix = "global";
  std::string name = rest.consume_front("load_monitor") ? "load" + rest.str() : rest.str();
  const Copy copy = takeCopy(name, instruction);
  const std::optional<Transfer> transfer = transferNamed(name);
  if (!transfer || (prefix != "flat" && prefix != "global" && prefix != "scratch"))
    return nullptr;
  FlatAccess access{.family = *familyNamed(prefix),
                    .transfer = *transfer,
                    .immediate = instruction.numberOf("offset"),
                    .scaled = instruction.has("scale_offset")};

  // The operands are the result, vaddr, the data and saddr, of which only vaddr is always there.
  const bool loads = transfer->kind == AccessKind::Load;
  const bool returns =
      loads ? copy != Copy::ThroughM0
            : transfer->kind == AccessKind::Atomic && returnsOldContents(instruction);
  const std::vector<Operand> &operands = instruction.operands;
  const size_t vaddr = returns ? 1 : 0, saddr = vaddr + (loads ? 1 : 2);
  if (operands.size() < saddr || operands.size() > saddr + 1)
    return nullptr;
  const auto unlessOff = [&](size_t position) {
    return position < operands.size() && operands[position].kind != Operand::Kind::Off
               ? &operands[position]
               : nullptr;
  };
  access.vaddr = unlessOff(vaddr);
  access.saddr = unlessOff(saddr);
  if (!access.vaddr && access.family != Family::Scratch)
    return nullptr;
  const DataOperands registers{returns ? operands.data() : nullptr,
                               loads ? nullptr : &operands[vaddr + 1]};

  if (copy == Copy::None)
    return [=](Wave &wave) {
      moveData(wave, access.family, access.transfer, placesOf(wave, access), registers);
    };
  if (copy == Copy::ThroughM0)
    return [=](Wave &wave) {
      copyData(wave, access.family, access.transfer, placesOf(wave, access),
               loadToLdsPlace(wave, access.family, access.immediate, access.transfer.bytes));
    };
  return [=](Wave &wave) {
    const Value offset = ldsOffsetOfCopy(
        wave, wave.read(loads ? *registers.result : *registers.data, 32), access.immediate);
    copyData(wave, access.family, access.transfer, placesOf(wave, access),
             ldsPlace(wave, access.family, offset, wave.active(), access.transfer.bytes));
  };
}

} // namespace addrfuzz::emulator
